import { readIfPresent } from '../../common/files.js';
import type { Context } from '../../store/context.js';
import { addProposal, type NewProposal } from '../../store/proposals.js';

export interface FileEdit extends Pick<NewProposal, 'kind' | 'subject' | 'skills' | 'title' | 'reason'> {
  path: string;
  /** Is given the file as it is, with its byte-order mark and line ends. */
  edit(text: string): string;
}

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
