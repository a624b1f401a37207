import { basename, join } from 'node:path';
import { z } from 'zod';
import { addTo } from '../common/collections.js';
import { readJson } from '../common/files.js';
import type { Skill } from '../library/folder.js';
import type { InstalledSkill } from '../library/installed.js';
import { homeName, isPublished, type Library, type LibrarySkill } from '../library/library.js';
import { pluginName } from '../library/manifest.js';
import type { Context } from '../store/context.js';
import { END_OF_TIME, eventsOfKind } from '../store/conversations.js';
import { recordedUses, type Use } from '../store/outcomes.js';
import { scriptUses } from './script-uses.js';
import { type Mention, skillResolver } from './which-skill.js';

export interface Ledger {
  /** Oldest first. Those of a skill that was merged away belong to the one that was kept. */
  usesOf(skill: Skill): Use[];
  lastUse(skill: Pick<Skill, 'path'>): number | undefined;
  /** Calls that failed, as they do once a skill is archived. */
  failedCallsOf(skill: Skill): Use[];
}

const usageCounter = z.object({ skillUsage: z.record(z.string(), z.object({ lastUsedAt: z.number() })) });

/** Every use in the stored conversations, of skills of every author. */
export function readLedger(
  context: Context,
  { skills: library, machines }: Library,
  installed: InstalledSkill[],
): Ledger {
  const { db, paths, asOf: until = END_OF_TIME } = context;
  const named = skillResolver(context, library, installed);
  const ours = new Map<Skill, LibrarySkill>(library.map((skill) => [skill, skill]));
  const resolve = (mention: Mention & { at?: number }): Skill | undefined => {
    const skill = named(mention);
    const own = skill && ours.get(skill);
    return own && isNamesake(own, mention, paths.library) ? undefined : skill;
  };
  const heirOf = heirs(library);
  const uses = new Map<string, Use[]>();
  const failedCalls = new Map<string, Use[]>();
  const reads = new Set<string>();
  const add = (used: Skill | undefined, { conversation, at, via }: Omit<Use, 'skill'>, to = uses): void => {
    if (!used) return;
    // Some agents' readers report a `cat` of a SKILL.md both as a command and as a read.
    const key = `${used.path} ${conversation} ${at}`;
    if (via === 'read' && reads.has(key)) return;
    if (via === 'read') reads.add(key);
    const skill = heirOf(used);
    addTo(to, skill.path, { skill: skill.name, conversation, at, via });
  };

  for (const event of eventsOfKind(db, 'skill', { until })) {
    if (event.outcome !== 'denied') add(resolve(event), event, event.outcome === 'failed' ? failedCalls : uses);
  }
  for (const use of scriptUses(context, until)) add(resolve(use), use);
  const plugin = pluginName(context);
  for (const use of recordedUses(db, paths.library, until)) {
    add(resolve({ name: `${plugin}:${use.skill}`, project: '' }), use);
  }
  for (const list of uses.values()) list.sort((a, b) => a.at - b.at);

  const counted = countedByClaude(context);
  const lastCounted = new Map<string, number>();
  for (const [name, { lastUsedAt }] of Object.entries(counted)) {
    const skill = resolve({ name, project: '', at: lastUsedAt });
    if (skill && lastUsedAt <= context.now()) lastCounted.set(heirOf(skill).path, lastUsedAt);
  }
  for (const skill of library) {
    const elsewhere = machines.others
      .map(({ skills }) => skills[homeName(skill)]?.used ?? 0)
      .filter((at) => at <= context.now());
    const { path } = heirOf(skill);
    lastCounted.set(path, Math.max(lastCounted.get(path) ?? 0, ...elsewhere));
  }
  return {
    usesOf: ({ path }) => uses.get(path) ?? [],
    lastUse: ({ path }) => Math.max(uses.get(path)?.at(-1)?.at ?? 0, lastCounted.get(path) ?? 0) || undefined,
    failedCallsOf: ({ path }) => failedCalls.get(path) ?? [],
  };
}

/** A bare name from before ours was published, or from another project, meant a skill or command of the person's. */
function isNamesake(
  skill: LibrarySkill,
  { name, dir, project, at }: Mention & { at?: number },
  library: string,
): boolean {
  const isPlainlyOurs = name.includes(':') || dir?.includes(`/${basename(library)}/`);
  if (isPlainlyOurs || !skill.record?.written) return false;
  // Only the database that published it knows when.
  const publishedAt = skill.record.publishedAt ?? (skill.status === 'draft' ? Infinity : 0);
  return (at ?? Infinity) < publishedAt || Boolean(project && skill.project && project !== skill.project);
}

/** Claude Code's own counter misses reads, but knows of conversations that left no log or that we may not read. */
function countedByClaude({ env, paths }: Context): Record<string, { lastUsedAt: number }> {
  const folder = env.CLAUDE_CONFIG_DIR ? paths.claudeDir : paths.home;
  return readJson(join(folder, '.claude.json'), usageCounter)?.skillUsage ?? {};
}

function heirs(library: LibrarySkill[]): (skill: Skill) => Skill {
  const byName = new Map(library.toReversed().map((skill) => [skill.name, skill]));
  const next = new Map<Skill, LibrarySkill | undefined>(
    library.filter((skill) => !isPublished(skill)).map((skill) => [skill, byName.get(skill.record?.mergedInto ?? '')]),
  );
  return (skill) => {
    const chain = new Set([skill]);
    for (const link of chain) chain.add(next.get(link) ?? link);
    return [...chain].at(-1) ?? skill;
  };
}
