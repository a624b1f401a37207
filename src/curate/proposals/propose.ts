import { unique } from '../../common/collections.js';
import { readIfPresent } from '../../common/files.js';
import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { type Library, type LibrarySkill, readLibrary } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import { addProposal, type NewProposal } from '../../store/proposals.js';

export interface Occurrence {
  at: number;
  conversation: string;
}

export interface FileEdit extends Pick<NewProposal, 'kind' | 'subject' | 'skills' | 'title' | 'reason'> {
  path: string;
  /** Is given the file as it is, with its byte-order mark and line ends. */
  edit(text: string): string;
}

/** Once could be chance. */
const CONVERSATIONS_TO_RESTORE = 2;

/**
 * Proposes a change to a file outside the library, such as a project's CLAUDE.md or another author's skill.
 * Gives its id, or nothing when the file is gone, nothing would change, or the person has rejected the subject.
 */
export function proposeFileEdit(context: Context, { path, edit, ...proposal }: FileEdit): string | undefined {
  const before = readIfPresent(path)?.toString();
  if (before === undefined) return undefined;
  const after = edit(before);
  if (after === before) return undefined;
  const action = { do: 'edit', path, before, after } as const;
  return addProposal(context.db, context.paths.library, { ...proposal, action }, context.now());
}

/** Proposes restoring an archived skill when its situation has come up again since. Any other skill is left. */
export function noteRecurrence(context: Context, name: string, occurrences: Occurrence[]): void {
  const skill = readLibrary(context).skills.find((one) => one.name === name && one.status === 'archived');
  if (skill) proposeRestoring(context, skill, occurrences, { why: 'What it is for has come up' });
}

export function proposeRestoring(
  context: Context,
  { name, record }: LibrarySkill,
  occurrences: Occurrence[],
  { why, enough = CONVERSATIONS_TO_RESTORE }: { why: string; enough?: number },
): void {
  const archivedAt = record?.archivedAt;
  if (archivedAt === undefined || record?.mergedInto) return;
  const conversations = unique(occurrences.filter(({ at }) => at > archivedAt).map(({ conversation }) => conversation));
  if (conversations.length < enough) return;
  const proposal: NewProposal = {
    kind: 'restore',
    subject: `restore ${name} ${archivedAt}`,
    skills: [name],
    title: `Restore ${name}`,
    reason: `${why} in ${counted(conversations.length, 'conversation')} since it was archived on ${isoDate(archivedAt)}.`,
    action: { do: 'restore', skill: name },
    score: conversations.length,
  };
  addProposal(context.db, context.paths.library, proposal, context.now());
}

/** A file can vanish by a `git clean` as well as on purpose, so only the person can say which it was. */
export function askAboutMissing(context: Context, { missing, unsynced }: Library): void {
  if (unsynced.length > 0) return;
  for (const { name } of missing) {
    const proposal: NewProposal = {
      kind: 'missing',
      subject: `missing ${name}`,
      skills: [name],
      title: `Put ${name} back`,
      reason: 'Its file is gone. Accept to have it back as it was last written here; reject to let it go for good.',
      action: { do: 'put-back', skill: name },
    };
    addProposal(context.db, context.paths.library, proposal, context.now());
  }
}
