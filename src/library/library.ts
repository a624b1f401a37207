import { join } from 'node:path';
import { HarvestError } from '../common/errors.js';
import { isInside } from '../common/files.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { listRecords, type SkillRecord } from '../store/skills.js';
import { fingerprint } from './content.js';
import { isLink } from './disk.js';
import { type Problem, readSkillFolder, type Skill } from './folder.js';

export type Status = 'draft' | 'active' | 'stale' | 'archived';

export interface LibrarySkill extends Skill {
  status: Status;
  /** `author: auto`, and no link to a file elsewhere. Nothing else is ever changed unasked. */
  ours: boolean;
  /** Shipped with the package, and never curated. */
  builtIn: boolean;
  /** It is not as we last wrote it, its status aside. True as well for one that we never wrote. */
  edited: boolean;
  project: string | null;
  record?: SkillRecord;
}

export interface Library {
  /** Published ones first, then drafts, then the archive. */
  skills: LibrarySkill[];
  /** Skills that we wrote and whose files are gone. */
  missing: SkillRecord[];
  problems: Problem[];
}

/** The `author` of a skill that ships with the package. */
const BUILT_IN_AUTHOR = 'skill-harvester';

/** Changes nothing. A library that does not exist yet is empty. */
export function readLibrary(context: Context): Library {
  const { library, archive } = context.paths;
  const records = new Map(listRecords(context.db, library).map((record) => [record.name, record]));
  const shelves = [
    { ...readSkillFolder(library, 1), status: undefined },
    { ...readSkillFolder(draftsFolder(context), 1), status: 'draft' as const },
    { ...readSkillFolder(archive, 1), status: 'archived' as const },
  ];
  const skills = shelves.flatMap(({ skills, status }) =>
    skills
      .filter(({ folder }) => folder !== library)
      .map((skill) => describe(skill, status ?? declaredStatus(skill), records.get(homeName(skill)))),
  );
  const problems = shelves.flatMap((shelf) => shelf.problems);
  const present = new Set(skills.map(homeName));
  const isUnreadable = (name: string): boolean => problems.some(({ path }) => isInside(path, join(library, name)));
  const missing = [...records.values()].filter(
    ({ name, written, rejected }) => written && !rejected && !present.has(name) && !isUnreadable(name),
  );
  return { skills, missing, problems };
}

/** The skill that a person means by `name`, which may be written as Claude Code shows it: `/auto:name`. */
export function findSkill({ skills }: Library, name: string): LibrarySkill | undefined {
  const bare = name.replace(/^\/?([\w-]+:)?/, '').replace(/\/$/, '');
  return (
    skills.find((skill) => skill.name === name) ??
    skills.find((skill) => skill.name.toLowerCase() === bare.toLowerCase())
  );
}

export function requireSkill(library: Library, name: string): LibrarySkill {
  const skill = findSkill(library, name);
  if (!skill) throw new HarvestError(`The library has no skill named "${name}". harvest list shows the names.`);
  return skill;
}

/** Claude Code loads it. */
export function isPublished({ status }: LibrarySkill): boolean {
  return status === 'active' || status === 'stale';
}

/** The curator may demote or merge it. */
export function isCurated(skill: LibrarySkill): boolean {
  return skill.ours && !skill.pinned && isPublished(skill);
}

/** Its name outside the archive, where the second skill to be archived under one name is `name~2`. */
export function homeName({ name }: Pick<Skill, 'name'>): string {
  return name.replace(/~\d+$/, '');
}

export function draftsFolder(context: Context): string {
  return join(unpublishedFolder(context), 'drafts');
}

export function rejectedFolder(context: Context): string {
  return join(unpublishedFolder(context), 'rejected');
}

/** Outside the library, since OpenCode loads every SKILL.md below ~/.claude/skills, in dot-folders too. */
function unpublishedFolder({ paths }: Context): string {
  return join(paths.stateDir, 'unpublished', digest(paths.library, 8));
}

function describe(skill: Skill, status: Status, record: SkillRecord | undefined): LibrarySkill {
  const written = record?.written;
  return {
    ...skill,
    status,
    ours: skill.author === 'auto' && !skill.problem && !isLink(skill.folder) && !isLink(skill.path),
    kind: skill.kind ?? record?.kind,
    builtIn: skill.author === BUILT_IN_AUTHOR,
    edited: !written || (written !== skill.text && fingerprint(written) !== fingerprint(skill.text)),
    pinned: skill.pinned || Boolean(record?.pinned),
    project: record && !record.rejected ? record.project : null,
    record,
  };
}

function declaredStatus({ status }: Skill): Status {
  return status === 'draft' || status === 'stale' || status === 'archived' ? status : 'active';
}
