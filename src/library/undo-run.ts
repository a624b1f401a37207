import { isDeepStrictEqual } from 'node:util';
import { HarvestError, messageOf } from '../common/errors.js';
import type { Context } from '../store/context.js';
import { type Change, type JournalEntry, listJournal, stepsOf } from '../store/journal.js';
import { listProposals, type StoredProposal, setProposalState } from '../store/proposals.js';
import { changing } from './changes.js';
import { fingerprint } from './content.js';
import { isUndoable, requireUndoable, takeBack, withLibrary } from './journal.js';
import { statedLines, taggedLines, withLine } from './lesson-lines.js';
import { findSkill, readLibrary } from './library.js';

type Undone = Pick<JournalEntry, 'at' | 'kind' | 'summary' | 'skills'>;

/**
 * Takes back the last night or curation of which something still stands: its changes, each yes to what it drafted or
 * proposed, and the proposals that wait. `left` says what could not be, and why.
 */
export function undoRun(context: Context, { byAgent = false } = {}): Promise<{ undone: Undone[]; left: string[] }> {
  const { db, paths } = context;
  // A skill that is missing stays so, and is asked about again at once.
  const proposed = (): StoredProposal[] =>
    listProposals(db, paths.library).filter(({ run, action }) => run && action.do !== 'put-back');
  return withLibrary(context, (commit) => {
    const entries = listJournal(db, paths.library).filter(isUndoable);
    const proposals = proposed();
    const sourceOf = (entry: JournalEntry): JournalEntry | StoredProposal | undefined =>
      entry.run ? entry : acceptedBy(context, entry, entries, proposals);
    const sources = [...proposals.filter(({ state }) => state === 'open'), ...entries.map(sourceOf)];
    const last = sources
      .flatMap((source) => (source?.run ? source : []))
      .sort((a, b) => a.at - b.at)
      .at(-1);
    if (!last)
      throw new HarvestError('No night or curation has a change left to undo. harvest undo takes back single changes.');

    const [undone, left]: [Undone[], string[]] = [[], []];
    for (const entry of entries.filter((each) => sourceOf(each)?.run === last.run).reverse()) {
      try {
        requireUndoable(entry, byAgent);
        if (!entry.run) requireUnedited(context, entry);
        takeBack(context, commit, entry);
        undone.push(entry);
      } catch (error) {
        const change = takingOutLines(context, entry);
        // A draft that was accepted is named once, at its own entry.
        const isAcceptedDraft = !entry.run && entry.kind === 'publish';
        if (change) {
          commit(change);
          undone.push(entry);
        } else if (!isAcceptedDraft) left.push(messageOf(error));
      }
    }
    for (const { id, at, title, skills } of proposed().filter(
      ({ run, state }) => run === last.run && state === 'open',
    )) {
      setProposalState(db, paths.library, id, 'withdrawn', 'its run was undone');
      undone.push({ at, kind: 'propose', summary: `Proposed "${title}"`, skills });
    }
    return { undone, left };
  });
}

/** The proposal, or the entry of the draft, that a change said yes to. */
function acceptedBy(
  { db }: Context,
  { id, kind, skills }: JournalEntry,
  entries: JournalEntry[],
  proposals: StoredProposal[],
): JournalEntry | StoredProposal | undefined {
  const decided = stepsOf(db, id).find((step) => step.do === 'decide');
  if (decided?.after === 'accepted') return proposals.find((proposal) => proposal.id === decided.id);
  return entries.find((draft) => kind === 'publish' && draft.kind === 'draft' && draft.skills[0] === skills[0]);
}

/** Taking back a yes to the person's own version would lose that version. */
function requireUnedited({ db, paths }: Context, { id, summary }: JournalEntry): void {
  const steps = stepsOf(db, id);
  const decided = steps.find((step) => step.do === 'decide');
  const action = listProposals(db, paths.library).find((proposal) => proposal.id === decided?.id)?.action;
  const ours = action?.do === 'edit' ? action.after : steps.find((step) => step.do === 'record')?.after?.written;
  const text = steps.find((step) => step.do === 'write')?.after;
  if (text && fingerprint(text) !== fingerprint(ours ?? ''))
    throw new HarvestError(`Cannot undo "${summary}": it holds an edit of yours.`);
}

/** For lessons added to a skill that has changed since. What the person has taught or reworded there stays. */
function takingOutLines(context: Context, { id, kind, summary }: JournalEntry): Change | undefined {
  const step = stepsOf(context.db, id).find((each) => each.do === 'record');
  const skill = step && findSkill(readLibrary(context), step.name);
  if (skill?.kind !== 'lessons' || skill.pinned || skill.problem || !['draft', 'publish', 'revise'].includes(kind))
    return undefined;
  const [before, now] = [taggedLines(step?.before?.written ?? ''), taggedLines(skill.text)];
  const added = [...taggedLines(step?.after?.written ?? '')].filter(([lesson]) => !before.has(lesson));
  if (added.length === 0) return undefined;
  const going = added.filter(([lesson, line]) => isDeepStrictEqual(now.get(lesson), line));
  const edit = (text: string): string => going.reduce((rest, [lesson]) => withLine(rest, lesson), text);
  const change = { ...changing('undo', `Undid "${summary}"`, skill, { edit }), undoes: id };
  if (step?.before || skill.edited || statedLines(edit(skill.text), skill).size > 0) return change;
  // The run made this skill, and nothing is left of it.
  return {
    ...change,
    steps: [
      { do: 'write', path: skill.path, before: skill.text },
      { do: 'record', name: skill.name, before: skill.record },
    ],
  };
}
