import { uniqueBy } from '../../common/collections.js';
import type { Candidate } from '../../learn/mine/types.js';
import { isPublished, type LibrarySkill } from '../../library/library.js';
import type { Memory } from '../../write/memory.js';

/** A published skill that was written here, with what it was written from. */
export interface Carrier {
  skill: LibrarySkill;
  publishedAt: number;
  carried: Carried[];
}

export interface Carried {
  /** As it was when it went into the skill, so before the skill could have changed it. */
  then: Candidate;
  /** When the agent could first have known of it. */
  since: number;
}

export function carriersIn(skills: LibrarySkill[], memory: Memory): Carrier[] {
  return skills.flatMap((skill) => {
    const publishedAt = skill.record?.publishedAt;
    if (!isPublished(skill) || skill.problem || publishedAt === undefined || skill.record?.rejected) return [];
    const carried = memory
      .carriedBy(skill.name)
      .flatMap(({ candidates, at }) => candidates.map((then) => ({ then, since: Math.max(at, publishedAt) })));
    return [{ skill, publishedAt, carried: uniqueBy(carried, ({ then }) => then.id) }];
  });
}

/** Finds a carried candidate among those counted now, whatever id it has there. */
export function successors(candidates: Candidate[], memory: Memory): (then: Candidate) => Candidate | undefined {
  const now = new Map<Candidate, Candidate>();
  for (const candidate of candidates) {
    for (const { then } of memory.about(candidate)) {
      if (!now.has(then) || then.id === candidate.id) now.set(then, candidate);
    }
  }
  return (then) => now.get(then);
}
