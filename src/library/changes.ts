import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { uniqueBy } from '../common/collections.js';
import { HarvestError } from '../common/errors.js';
import type { Context } from '../store/context.js';
import type { Change, JournalStep } from '../store/journal.js';
import type { SkillContent } from '../store/proposals.js';
import type { SkillRecord } from '../store/skills.js';
import { withContent } from './content.js';
import { isTaken } from './disk.js';
import { SKILL_FILE } from './folder.js';
import { statedLines, withLines } from './lesson-lines.js';
import { draftsFolder, homeName, type LibrarySkill, rejectedFolder, requireReadable, type Status } from './library.js';
import { HIDING_KEY, parseSkillFile, withValue } from './skill-file.js';

// Each function here only works out a change. `withLibrary` makes it.

interface Update {
  /** Also applied to our copy of what we last wrote, so that it never looks like an edit. */
  edit?: (text: string) => string;
  moveTo?: string;
  record?: Partial<SkillRecord>;
}

/** `edited` is the person's own version of the draft. */
export function publishing(context: Context, draft: LibrarySkill, edited?: string): Change {
  const text = edited ?? draft.text;
  const problem = edited === undefined ? draft.problem : parseSkillFile(edited).problem;
  const change = changing(
    'publish',
    `Published ${draft.name}`,
    { ...draft, text, problem },
    {
      edit: (source) => withValue(source, 'status', 'active'),
      moveTo: freeHome(context, draft),
      record: { publishedAt: context.now(), waits: undefined },
    },
  );
  if (text !== draft.text) change.steps.unshift({ do: 'write', path: draft.path, before: draft.text, after: text });
  return change;
}

export function revising(skill: LibrarySkill, content: SkillContent, record?: Partial<SkillRecord>): Change {
  return changing('revise', `Revised ${skill.name}`, skill, {
    edit: (text) => withContent(text, content, skill.project),
    record,
  });
}

export function rejecting(context: Context, skill: LibrarySkill, reason?: string): Change {
  return changing('reject', `Rejected ${skill.name}`, skill, {
    moveTo: freePlace(rejectedFolder(context), skill.name),
    record: { rejected: { at: context.now(), reason } },
  });
}

/** Back among the drafts, if it was never published. */
export function unrejecting(context: Context, skill: LibrarySkill): Change {
  const isDraft = isUnpublished(skill.text, skill.record);
  return changing('restore', `Restored ${homeName(skill)}${isDraft ? ' as a draft' : ''}`, skill, {
    edit: isDraft ? undefined : (text) => withValue(text, 'status', 'active'),
    moveTo: isDraft ? join(draftsFolder(context), homeName(skill)) : freeHome(context, skill),
    record: { rejected: undefined, archivedAt: undefined, restoredAt: context.now() },
  });
}

export function markingStale(context: Context, skill: LibrarySkill): Change {
  return changing('stale', `Marked ${skill.name} stale`, skill, {
    edit: (text) => withValue(text, 'status', 'stale'),
    record: { staleAt: context.now() },
  });
}

export function reviving(skill: LibrarySkill): Change {
  return changing('revive', `Revived ${skill.name}`, skill, shownAs(skill, 'active'));
}

export function archiving(context: Context, skill: LibrarySkill, mergedInto?: string): Change {
  return changing('archive', `Archived ${skill.name}`, skill, {
    edit: (text) => withValue(text, 'status', 'archived'),
    moveTo: freePlace(join(context.paths.archive, skill.category), skill.name),
    record: { archivedAt: context.now(), mergedInto },
  });
}

export function restoring(context: Context, skill: LibrarySkill): Change {
  const { edit, record } = shownAs(skill, 'active');
  const saysDemoted = ['stale', 'archived'].includes(parseSkillFile(skill.text).status ?? '');
  return changing('restore', `Restored ${homeName(skill)}`, skill, {
    edit: saysDemoted ? edit : undefined,
    moveTo: freeHome(context, skill),
    record: { ...record, restoredAt: context.now(), archivedAt: undefined, mergedInto: undefined },
  });
}

export function hiding(skill: LibrarySkill): Change {
  return changing('hide', `Hid ${skill.name} from the model`, skill, {
    edit: (text) => withValue(text, HIDING_KEY, true),
    record: { hiddenForRoom: true },
  });
}

export function showing(skill: LibrarySkill): Change {
  return changing('show', `Showed ${skill.name} to the model again`, skill, shownAs(skill, 'stale'));
}

/** With merged text, `keep` also gets the other's side files, which that text may name. */
export function merging(context: Context, keep: LibrarySkill, drop: LibrarySkill, content?: SkillContent): Change {
  const edit = (text: string): string => mergedText(text, keep, drop, content);
  const isChanged = Boolean(content) || edit(keep.text) !== keep.text;
  return {
    kind: 'merge',
    summary: isChanged
      ? `Merged ${drop.name} into ${keep.name}`
      : `Kept ${keep.name} as it is and archived ${drop.name}`,
    skills: [keep.name, drop.name],
    steps: [
      ...(isChanged ? [...sideFileCopies(drop, keep), ...changing('merge', '', keep, { edit }).steps] : []),
      ...archiving(context, drop, keep.name).steps,
    ],
  };
}

/** A text of `keep` after a merge, with or without merged text. No lesson of either skill is left out. */
export function mergedText(text: string, keep: LibrarySkill, drop: LibrarySkill, content?: SkillContent): string {
  const merged = content ? withContent(text, content, keep.project) : text;
  const stated = statedLines(merged, keep);
  const lines = [...statedLines(text, keep).values(), ...statedLines(drop.text, drop).values()];
  const missing = uniqueBy(
    lines.flatMap((line) => (line && !stated.has(line.id) ? line : [])),
    ({ id }) => id,
  );
  return missing.length > 0 ? withLines(merged, missing) : merged;
}

/** Writes a skill whose file has gone missing again, from our copy. */
export function puttingBack(context: Context, before: SkillRecord): Change {
  const { name, written = '', hiddenForRoom } = before;
  const isDraft = isUnpublished(written, before);
  const shown = hiddenForRoom ? withValue(written, HIDING_KEY, undefined) : written;
  const text = isDraft ? written : withValue(shown, 'status', 'active');
  const path = join(isDraft ? draftsFolder(context) : context.paths.library, name, SKILL_FILE);
  const cleared = { archivedAt: undefined, mergedInto: undefined, hiddenForRoom: undefined };
  const after = { ...before, ...cleared, written: text, restoredAt: context.now() };
  const steps: JournalStep[] = [
    { do: 'write', path, after: text },
    { do: 'record', name, before, after },
  ];
  return { kind: 'restore', summary: `Put ${name} back`, skills: [name], steps };
}

export function lettingGo(context: Context, before: SkillRecord, reason?: string): Change {
  const { name } = before;
  const after = { ...before, rejected: { at: context.now(), reason } };
  return { kind: 'reject', summary: `Let ${name} go`, skills: [name], steps: [{ do: 'record', name, before, after }] };
}

export function changing(kind: string, summary: string, skill: LibrarySkill, { edit, moveTo, record }: Update): Change {
  if (edit) requireReadable(skill);
  const name = homeName(skill);
  const before = skill.record;
  const text = edit?.(skill.text) ?? skill.text;
  if (text !== skill.text && parseSkillFile(text).problem) {
    throw new HarvestError(`${skill.path} cannot be changed in place. Write its frontmatter as one key to a line.`);
  }
  const written = before?.written && edit ? edit(before.written) : before?.written;
  const steps: JournalStep[] = [];
  if (text !== skill.text) steps.push({ do: 'write', path: skill.path, before: skill.text, after: text });
  if (moveTo && moveTo !== skill.folder) steps.push({ do: 'move', from: skill.folder, to: moveTo });
  // A file without a key has nothing but its record to keep it in its project.
  const project = before?.project ?? (skill.key ? null : skill.project);
  steps.push({ do: 'record', name, before, after: { name, ...before, project, written, ...record } });
  return { kind, summary, skills: [name], steps };
}

/** One that was adopted, or published from another database, has no date of publishing either. */
function isUnpublished(text: string, record: SkillRecord | undefined): boolean {
  return record?.publishedAt === undefined && (Boolean(record?.waits) || parseSkillFile(text).status === 'draft');
}

/** Only hiding that we did is taken away. */
function shownAs(skill: LibrarySkill, status: Status): Update {
  const show = (text: string): string => (skill.record?.hiddenForRoom ? withValue(text, HIDING_KEY, undefined) : text);
  return { edit: (text) => withValue(show(text), 'status', status), record: { hiddenForRoom: undefined } };
}

function freeHome({ paths }: Context, skill: LibrarySkill): string {
  const home = join(paths.library, skill.category, homeName(skill));
  if (home === skill.folder || !isTaken(home)) return home;
  throw new HarvestError(`The name ${homeName(skill)} has been taken by ${home}. Rename that folder and retry.`);
}

export function freePlace(shelf: string, name: string): string {
  let place = join(shelf, name);
  for (let number = 2; isTaken(place); number++) place = join(shelf, `${name}~${number}`);
  return place;
}

function sideFileCopies(source: LibrarySkill, target: LibrarySkill): JournalStep[] {
  return readdirSync(source.folder, { recursive: true, encoding: 'utf8' }).flatMap((file): JournalStep[] => {
    const [from, to] = [join(source.folder, file), join(target.folder, file)];
    if (from === source.path || !statSync(from, { throwIfNoEntry: false })?.isFile()) return [];
    if (!existsSync(to)) return [{ do: 'copy', from, to }];
    if (readFileSync(from).equals(readFileSync(to))) return [];
    throw new HarvestError(
      `${dirname(from)} and ${dirname(to)} hold different files named ${file}. Rename one and retry.`,
    );
  });
}
