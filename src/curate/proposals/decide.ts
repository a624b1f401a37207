import { HarvestError, messageOf } from '../../common/errors.js';
import { changing, lettingGo, merging, publishing, rejecting, revising } from '../../library/changes.js';
import { isFileProblem } from '../../library/disk.js';
import { type Commit, withLibrary } from '../../library/journal.js';
import { addingLessons } from '../../library/lesson-changes.js';
import { withChange } from '../../library/lesson-lines.js';
import { findSkill, type Library, type LibrarySkill, readLibrary, requireSkill } from '../../library/library.js';
import { restoringByName } from '../../library/overrule.js';
import type { Context } from '../../store/context.js';
import type { Change, Step } from '../../store/journal.js';
import { listProposals, type StoredProposal } from '../../store/proposals.js';
import { draftsOf, whyOvertaken } from './pending.js';

export interface Decision {
  /** A proposal's id, or a skill's name. */
  id: string;
  verdict: 'accept' | 'reject';
  /** Why it is rejected. */
  reason?: string | undefined;
  /** The person's own version of the file that a yes writes. */
  edited?: string | undefined;
}

export interface Outcome {
  id: string;
  verdict: Decision['verdict'];
  done: boolean;
  /** What was done, or why nothing was. */
  message: string;
}

/** Each decision is one change in the journal. One that cannot be carried out does not stop the others. */
export function decide(context: Context, decisions: Decision[]): Promise<Outcome[]> {
  return withLibrary(context, (commit) => carryOut(context, decisions, commit));
}

/** `accept --all`. It leaves drafts with a risky step, and those that never passed our gates. */
export function acceptDrafts(context: Context): Promise<{ outcomes: Outcome[]; left: string[] }> {
  const isSafe = ({ record }: LibrarySkill): boolean => record?.waits?.every(({ kind }) => kind !== 'risky') ?? false;
  return withLibrary(context, (commit) => {
    const drafts = draftsOf(context, readLibrary(context));
    const decisions = drafts.filter(isSafe).map(({ name }) => ({ id: name, verdict: 'accept' as const }));
    return {
      outcomes: carryOut(context, decisions, commit),
      left: drafts.filter((draft) => !isSafe(draft)).map(({ name }) => name),
    };
  });
}

function carryOut(context: Context, decisions: Decision[], commit: Commit): Outcome[] {
  let library = readLibrary(context);
  const touched = new Set<string>();
  return decisions.map((decision) => {
    const { id, verdict } = decision;
    const proposal = listProposals(context.db, context.paths.library).find((one) => one.id === id.toLowerCase());
    if ((proposal?.skills ?? [findSkill(library, id)?.name ?? id]).some((name) => touched.has(name))) {
      library = readLibrary(context);
      touched.clear();
    }
    try {
      const change = proposal ? onProposal(context, library, proposal, decision) : onSkill(context, library, decision);
      commit(change);
      for (const name of change.skills) touched.add(name);
      return { id, verdict, done: true, message: `${change.summary}.` };
    } catch (error) {
      if (!isFileProblem(error)) throw error;
      return { id, verdict, done: false, message: `Cannot ${verdict} ${id}: ${messageOf(error)}` };
    }
  });
}

function onSkill(context: Context, library: Library, { id, verdict, reason, edited }: Decision): Change {
  const missing = library.missing.find(({ name }) => name === id);
  if (missing)
    return verdict === 'accept' ? restoringByName(context, library, id) : lettingGo(context, missing, reason);
  const skill = findSkill(library, id);
  if (!skill) throw new HarvestError('no draft or proposal has that name. harvest review shows what waits.');
  if (!skill.ours && !(skill.status === 'draft' && skill.record?.written)) {
    throw new HarvestError(
      skill.problem ? `${skill.path}: ${skill.problem}.` : 'its author is not auto, so it is left alone.',
    );
  }
  if (verdict === 'reject') {
    if (skill.pinned) throw new HarvestError(`it is pinned. Run harvest unpin ${skill.name} first.`);
    return rejecting(context, skill, reason);
  }
  if (skill.status === 'draft') return publishing(context, skill, edited);
  const cure = skill.status === 'active' ? '' : ` To make it active: harvest restore ${skill.name}`;
  throw new HarvestError(`it is no draft, but ${skill.status}.${cure}`);
}

function onProposal(context: Context, library: Library, proposal: StoredProposal, decision: Decision): Change {
  const { id, state, remark, action, skills, title } = proposal;
  const { verdict, reason, edited } = decision;
  if (state === 'accepted' || state === 'rejected') throw new HarvestError(`it has already been ${state}.`);
  const overtaken = state === 'withdrawn' ? remark : whyOvertaken(proposal, library);
  if (verdict === 'accept') {
    if (overtaken) throw new HarvestError(`${overtaken}. Nothing was changed.`);
    const change = accepting(context, library, proposal);
    const steps = edited === undefined ? change.steps : withEdit(change.steps, edited);
    return { ...change, steps: [...steps, { do: 'decide', id, before: state, after: 'accepted' }] };
  }
  const missing = action.do === 'put-back' && library.missing.find(({ name }) => name === action.skill);
  if (missing) return lettingGo(context, missing, reason);
  const steps: Step[] = [{ do: 'decide', id, before: state, after: 'rejected', remark: reason }];
  return { kind: 'decline', summary: `Rejected "${title}"`, skills, steps };
}

function accepting(context: Context, library: Library, { action, kind, skills, title }: StoredProposal): Change {
  switch (action.do) {
    case 'revise':
      return revising(requireSkill(library, action.skill), action.content);
    case 'add-lessons':
      return addingLessons(context, library, action, action.lines);
    case 'change-lesson':
      return changing('revise', `Accepted: ${title}`, requireSkill(library, action.skill), {
        edit: (text) => withChange(text, action),
      });
    case 'merge':
      return merging(context, requireSkill(library, action.keep), requireSkill(library, action.drop), action.content);
    case 'restore':
    case 'put-back':
      return restoringByName(context, library, action.skill);
    case 'edit':
      return { kind, summary: `Changed ${action.path}`, skills, steps: [{ ...action, do: 'write' }] };
  }
}

/** Our copy keeps the text that was proposed, so the person's version counts as their edit from then on. */
function withEdit(steps: Step[], edited: string): Step[] {
  const first = steps.find((step) => step.do === 'write');
  return steps.map((step) => (step === first ? { ...first, after: edited } : step));
}
