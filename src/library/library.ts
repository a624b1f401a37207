import { dirname, join, relative } from 'node:path';
import { groupBy, unique } from '../common/collections.js';
import { HarvestError } from '../common/errors.js';
import { isInside } from '../common/files.js';
import { statePath } from '../common/paths.js';
import { withSecretsOf } from '../common/redact/stored.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { listRecords, type SkillRecord } from '../store/skills.js';
import { fingerprint } from './content.js';
import { isLink } from './disk.js';
import {
  conflictedCopiesIn,
  conflictedCopyProblem,
  isConflictedCopy,
  type LibraryProblem,
  readSkillFolder,
  type Skill,
  type SkillFolder,
} from './folder.js';
import { adoption, lineMark, type Machines, readMachines, type SkillNote } from './machines.js';
import { isSameKey, type ProjectKeys, projectKeys } from './project-key.js';
import { conflictSides, parseSkillFile } from './skill-file.js';
import { projectGuesser } from './upgrade.js';

export type Status = 'draft' | 'active' | 'stale' | 'archived';

export interface LibrarySkill extends Skill {
  status: Status;
  /** The folders between the library and its own, as `ops/network`. It keeps them in the archive. */
  category: string;
  /** `author: auto`, and no link to a file elsewhere. Nothing else is ever changed unasked. */
  ours: boolean;
  /** Shipped with the package, and never curated. */
  builtIn: boolean;
  /** It is not as any machine last wrote it, its status aside. True as well for one that we never wrote. */
  edited: boolean;
  /** As this machine calls it, whether or not it has the project. */
  project: string | null;
  /** With what other machines' databases add to ours. */
  record?: SkillRecord;
}

export interface Library {
  /** Published ones first, then drafts, then the archive. */
  skills: LibrarySkill[];
  /** Skills that we wrote and whose files are gone. */
  missing: SkillRecord[];
  /** Skills that another machine has and this one lacks. They may be on their way. */
  awaited: string[];
  /** The signs that a sync is unfinished or has met a conflict. They are among the `problems` too. */
  unsynced: LibraryProblem[];
  problems: LibraryProblem[];
  machines: Machines;
}

/** The `author` of a skill that ships with the package. */
const BUILT_IN_AUTHOR = 'skill-harvester';

/** Changes nothing. A library that does not exist yet is empty. */
export function readLibrary(context: Context): Library {
  const { library, archive } = context.paths;
  const records = new Map(listRecords(context.db, library).map((record) => [record.name, record]));
  const shelves = [
    { ...outside(readSkillFolder(library), archive), root: library, status: undefined },
    { ...readSkillFolder(draftsFolder(context), 1), root: draftsFolder(context), status: 'draft' as const },
    { ...readSkillFolder(archive), root: archive, status: 'archived' as const },
  ];
  const machines = readMachines(context);
  const describe = describer(context, machines);
  // Records and clocks go by name, so of several with one name only that at the top can be ours.
  const namesakes = new Set(
    [...groupBy(shelves[0]?.skills ?? [], ({ name }) => name).values()]
      .flatMap((same) => (same.length > 1 ? same : []))
      .filter(({ folder }) => folder !== library && dirname(folder) !== library),
  );
  const skills = shelves.flatMap(({ skills, root, status }) =>
    skills
      .filter(({ folder }) => folder !== library)
      .map((skill): LibrarySkill => {
        const category = relative(root, dirname(skill.folder));
        const isLinked = category
          .split('/')
          .some((name, index, all) => name && isLink(join(root, ...all.slice(0, index + 1))));
        const record = namesakes.has(skill) ? undefined : records.get(homeName(skill));
        const described = describe(skill, status ?? declaredStatus(skill), record);
        return { ...described, category, ours: described.ours && !isLinked && !namesakes.has(skill) };
      }),
  );
  const broken = shelves.flatMap((shelf) => shelf.problems);
  const clashes = [...namesakes].map(({ path, name }) => ({
    path,
    message: `${path} is not curated, since another skill in the library is named ${name} too. Rename its folder.`,
  }));
  const accountedFor = new Set([
    ...skills.map(homeName),
    ...machines.others.flatMap(({ movedOut }) => movedOut),
    ...[...records.values()].flatMap(({ name, rejected, promotedTo }) => (rejected || promotedTo ? name : [])),
  ]);
  const isAbsent = (name: string): boolean =>
    !accountedFor.has(name) && !broken.some(({ path }) => relative(library, path).split('/').includes(name));
  const missing = [...records.values()].filter(({ name, written }) => written && isAbsent(name));
  const awaited = unique(machines.peers.flatMap((peer) => Object.keys(peer.skills))).filter(
    (name) => isAbsent(name) && !adoption(context).waived.includes(name),
  );
  const copies = [
    ...skills.flatMap(({ folder, conflicted }) => (isConflictedCopy(folder) ? folder : conflicted)),
    ...(machines.others.length > 0 ? conflictedCopiesIn(library) : []),
  ];
  const unsynced = [
    ...machines.problems,
    ...broken.filter(({ path }) => skills.some((skill) => skill.path === path && conflictSides(skill.text))),
    ...unique(copies).map(conflictedCopyProblem),
    ...awaited.map((name) => ({
      path: join(library, name),
      message: `${name} is on another machine and not here. Let the sync finish, or stop waiting: harvest curate --adopt`,
    })),
  ];
  return { skills, missing, awaited, unsynced, problems: unique([...broken, ...clashes, ...unsynced]), machines };
}

/** The archive may be any folder, also one that lies in the library like a category. */
function outside({ skills, problems }: SkillFolder, archive: string): SkillFolder {
  const isOutside = ({ path }: LibraryProblem | Skill): boolean => !isInside(path, archive);
  return { skills: skills.filter(isOutside), problems: problems.filter(isOutside) };
}

/** The skill that a person means by `name`, which may be written as Claude Code shows it: `/auto:name`. */
export function findSkill({ skills }: Pick<Library, 'skills'>, name: string): LibrarySkill | undefined {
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

/** A skill that has left the library. */
export function outsideSkill(skill: Skill, project: string | null): LibrarySkill {
  return { ...skill, project, status: 'active', ours: false, builtIn: false, category: '', edited: true };
}

export function requireReadable({ path, problem }: Skill): void {
  if (problem) throw new HarvestError(`${path}: ${problem}. Mend it and retry.`);
}

export function requirePublished({ name, status }: LibrarySkill): void {
  if (status === 'draft') throw new HarvestError(`${name} is a draft. Publish it first: harvest accept ${name}`);
  if (status === 'archived')
    throw new HarvestError(`${name} is archived. Bring it back first: harvest restore ${name}`);
}

/** As opposed to by us, to make room in the listing. */
export function isHiddenByPerson({ hidden, record }: LibrarySkill): boolean {
  return hidden && !record?.hiddenForRoom;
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

/** Holds the versions of a skill that gave way when a conflict was settled. */
export function conflictsFolder(context: Context, skill: string): string {
  return join(unpublishedFolder(context), 'conflicts', skill);
}

/** Outside the library, since OpenCode loads every SKILL.md below ~/.claude/skills, in dot-folders too. */
function unpublishedFolder({ paths }: Context): string {
  return statePath(paths.stateDir, 'unpublished', digest(paths.library, 8));
}

function describer(
  context: Context,
  machines: Machines,
): (skill: Skill, status: Status, stored?: SkillRecord) => Omit<LibrarySkill, 'category'> {
  const keys = projectKeys(context);
  const theirLines = new Set(machines.others.flatMap(({ ownLines }) => ownLines));
  const guessProject = projectGuesser(context);
  return (skill, status, row) => {
    const stored = row?.written ? { ...row, written: withSecretsOf(skill.text, row.written) } : row;
    const notes = machines.others.flatMap(({ skills }) => skills[homeName(skill)] ?? []);
    const record = withNotes(skill, stored, notes, isMergeOf(skill, stored?.written, theirLines));
    const written = record?.written;
    const isOwnFile = !skill.problem && !isLink(skill.folder) && !isLink(skill.path) && !isConflictedCopy(skill.name);
    return {
      ...skill,
      status,
      ours: skill.author === 'auto' && isOwnFile,
      kind: skill.kind ?? record?.kind,
      builtIn: skill.author === BUILT_IN_AUTHOR,
      edited: !written || (written !== skill.text && fingerprint(written) !== fingerprint(skill.text)),
      pinned: skill.pinned || (record?.pinned ?? notes.some(({ pinned }) => pinned)),
      project: projectOf(skill, stored, machines, keys) ?? (record ? null : guessProject(skill)),
      record,
    };
  };
}

/** A file that another machine wrote is no edit of the person's, and what it hid is not hidden by them. */
function withNotes(
  skill: Skill,
  stored: SkillRecord | undefined,
  notes: SkillNote[],
  isMerge: boolean,
): SkillRecord | undefined {
  const restoredAt = Math.max(0, ...notes.map((note) => note.restoredAt ?? 0));
  const added = {
    ...((isMerge || notes.some(({ written }) => written === fingerprint(skill.text))) && { written: skill.text }),
    ...(skill.hidden && notes.some(({ hiddenForRoom }) => hiddenForRoom) && { hiddenForRoom: true }),
    ...(restoredAt > (stored?.restoredAt ?? 0) && { restoredAt }),
  };
  return Object.keys(added).length > 0 ? { name: homeName(skill), project: null, ...stored, ...added } : stored;
}

/** It differs from what we wrote only by lessons that other machines wrote. */
function isMergeOf({ name, kind, text, body }: Skill, written: string | undefined, theirLines: Set<string>): boolean {
  if (kind !== 'lessons' || !written || written === text || theirLines.size === 0) return false;
  const [before = [], now = []] = [parseSkillFile(written).body, body].map((each) => each.split('\n'));
  const isKept = (line: string): boolean =>
    !/^- /.test(line) || body.includes(/<!-- lesson \S+ /.exec(line)?.[0] ?? line);
  return before.every(isKept) && now.every((line) => before.includes(line) || theirLines.has(lineMark(name, line)));
}

/** The file decides. One that has no key, being edited or pinned since before there were any, goes by the records. */
function projectOf(
  skill: Skill,
  stored: SkillRecord | undefined,
  machines: Machines,
  keys: ProjectKeys,
): string | undefined {
  const recorded = stored?.rejected ? undefined : stored?.project;
  if (!skill.key && stored?.publishedAt && !stored.rejected) return recorded ?? undefined;
  const notes = machines.all.map(({ machine, skills }) => ({ machine, ...skills[homeName(skill)] }));
  const key = skill.key ?? machines.others.map(({ skills }) => skills[homeName(skill)]?.key).find(Boolean);
  if (!key) return recorded ?? undefined;
  const placed = notes.filter((note) => note.folders?.length && isSameKey(note.key, key));
  const isAsWritten =
    recorded && (stored?.written === skill.text || isSameKey(parseSkillFile(stored?.written ?? '').key, key));
  return keys.nameOf(key, {
    recorded: isAsWritten ? recorded : undefined,
    folders: placed.flatMap(({ folders = [] }) => folders),
    wasHere: placed.some(({ machine }) => machine === machines.machine),
  });
}

function declaredStatus({ status, name }: Skill): Status {
  if (isConflictedCopy(name)) return 'draft';
  return status === 'draft' || status === 'stale' || status === 'archived' ? status : 'active';
}
