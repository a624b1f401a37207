import { PERSON_ONLY } from '../../common/agent.js';
import { HarvestError, messageOf } from '../../common/errors.js';
import { noteEdits } from '../../learn/profile/learn/edits.js';
import { changing, lettingGo, merging, publishing, rejecting, revising } from '../../library/changes.js';
import { isFileProblem } from '../../library/disk.js';
import { type Commit, withLibrary } from '../../library/journal.js';
import { addingLessons } from '../../library/lesson-changes.js';
import { statedLines, withChange } from '../../library/lesson-lines.js';
import { rejectedSkills } from '../../library/lesson-places.js';
import { findSkill, homeName, type Library, readLibrary, requireSkill } from '../../library/library.js';
import { restoringByName } from '../../library/overrule.js';
import type { Context } from '../../store/context.js';
import type { Change, JournalStep } from '../../store/journal.js';
import { listLessons } from '../../store/lessons.js';
import type { StoredProposal } from '../../store/proposals.js';
import { hasRisk } from '../../store/skills.js';
import { draftsOf, liveProposals, whyOvertaken } from './pending.js';
import { acceptingLesson, findLesson, rejectingLesson, restoringLesson } from './single-lessons.js';

export interface Decision {
  /** A proposal's or a lesson's id, or a skill's name. */
  id: string;
  verdict: 'accept' | 'reject' | 'restore';
  /** Why it is rejected. */
  reason?: string | undefined;
  /** The person's own version of the file that a yes writes. */
  edited?: string | undefined;
  /** An agent may pass on a yes only to what is plainly safe, and overrules no no. */
  byAgent?: boolean;
}

export interface DecisionResult {
  id: string;
  verdict: Decision['verdict'];
  done: boolean;
  /** What was done, or why nothing was. */
  message: string;
}

/** Each decision is one change in the journal. One that cannot be carried out does not stop the others. */
export function decide(context: Context, decisions: Decision[]): Promise<DecisionResult[]> {
  return withLibrary(context, (commit, library) => carryOut(context, library, decisions, commit));
}

/** `accept --all`: drafts, and lessons that wait to be added. It leaves what is risky, or never passed our gates. */
export function acceptDrafts(
  context: Context,
  { byAgent = false } = {},
): Promise<{ outcomes: DecisionResult[]; left: string[] }> {
  return withLibrary(context, (commit, library) => {
    const waiting = [...safetyOf(context, library, byAgent)];
    const decisions = waiting.flatMap(([id, isSafe]) => (isSafe ? { id, verdict: 'accept' as const } : []));
    return {
      outcomes: carryOut(context, library, decisions, commit),
      left: waiting.flatMap(([id, isSafe]) => (isSafe ? [] : id)),
    };
  });
}

/** For each draft and each waiting addition, whether a yes needs no reading. An agent must not pass what it nominated. */
function safetyOf(context: Context, library: Library, byAgent: boolean): Map<string, boolean> {
  const nominated = byAgent
    ? listLessons(context.db).filter(({ foundBy, author }) => foundBy === 'nomination' && author !== 'person')
    : [];
  const isOthers = (ids: string[]): boolean => !nominated.some(({ id }) => ids.includes(id));
  const safety = new Map<string, boolean>();
  for (const draft of draftsOf(context, library)) {
    const isSafe = draft.record?.waits !== undefined && !hasRisk(draft.record.waits);
    safety.set(draft.name, isSafe && isOthers([...statedLines(draft.text, draft).keys()]));
  }
  for (const { id, kind, state, action } of liveProposals(context, library)) {
    // A risky lesson waits alone, as the kind `lesson`.
    if (state === 'open' && action.do === 'add-lessons')
      safety.set(id, kind !== 'lesson' && isOthers(action.lines.map((line) => line.id)));
  }
  return safety;
}

function carryOut(context: Context, before: Library, decisions: Decision[], commit: Commit): DecisionResult[] {
  // A yes makes an edited text ours, after which the edit could no longer be told from it.
  if (decisions.some(({ verdict }) => verdict === 'accept')) noteEdits(context);
  let library = before;
  const touched = new Set<string>();
  return decisions.map((decision) => {
    const { id, verdict } = decision;
    const name = findSkill(library, id)?.name;
    // Nothing but a change to that very skill bears on a decision about a skill.
    if (touched.size > 0 && (!name || touched.has(name))) {
      library = readLibrary(context);
      touched.clear();
    }
    try {
      const change = changeFor(context, library, decision);
      commit(change);
      for (const name of change.skills) touched.add(name);
      return { id, verdict, done: true, message: `${change.summary}.` };
    } catch (error) {
      if (!isFileProblem(error)) throw error;
      return { id, verdict, done: false, message: `Cannot ${verdict} ${id}: ${messageOf(error)}` };
    }
  });
}

function changeFor(context: Context, library: Library, decision: Decision): Change {
  const { id, verdict, reason, byAgent } = decision;
  const skill = findSkill(library, id);
  const proposal = skill ? undefined : liveProposals(context, library).find((one) => one.id === id.toLowerCase());
  const lesson = skill || proposal ? undefined : findLesson(context, library, id);
  if (byAgent && verdict === 'accept') {
    const waiting = lesson?.proposal?.id ?? proposal?.id ?? (skill?.status === 'draft' && skill.name);
    if (waiting && !safetyOf(context, library, true).get(waiting)) throw new HarvestError(PERSON_ONLY);
  }
  if (verdict === 'restore') {
    const isRejected = !skill && rejectedSkills(context).some((one) => homeName(one) === id);
    if (byAgent && (lesson || isRejected)) throw new HarvestError(PERSON_ONLY);
    if (proposal?.action.do === 'add-lessons')
      throw new HarvestError(
        `it is a proposal. Restore its lessons: harvest restore ${proposal.action.lines.map((line) => line.id).join(' ')}`,
      );
    return lesson ? restoringLesson(context, library, lesson) : restoringByName(context, library, id);
  }
  if (lesson)
    return verdict === 'accept'
      ? acceptingLesson(context, library, lesson)
      : rejectingLesson(context, library, lesson, reason);
  return proposal ? onProposal(context, library, proposal, decision) : onSkill(context, library, decision);
}

function onSkill(context: Context, library: Library, { id, verdict, reason, edited }: Decision): Change {
  const missing = library.missing.find(({ name }) => name === id);
  if (missing)
    return verdict === 'accept' ? restoringByName(context, library, id) : lettingGo(context, missing, reason);
  const skill = findSkill(library, id);
  if (!skill)
    throw new HarvestError('no draft or proposal has that name, and no lesson. harvest review shows what waits.');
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
  const steps: JournalStep[] = [{ do: 'decide', id, before: state, after: 'rejected', remark: reason }];
  return { kind: 'decline', summary: `Rejected "${title}"`, skills, steps };
}

function accepting(context: Context, library: Library, { action, kind, skills, title }: StoredProposal): Change {
  switch (action.do) {
    case 'revise':
      return revising(requireSkill(library, action.skill), action.content);
    case 'add-lessons':
      return addingLessons(context, library, action, action.lines);
    case 'change-lesson': {
      const skill = requireSkill(library, action.skill);
      return changing('revise', `Accepted: ${title}`, skill, { edit: (text) => withChange(text, action, skill) });
    }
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
function withEdit(steps: JournalStep[], edited: string): JournalStep[] {
  const first = steps.find((step) => step.do === 'write');
  return steps.map((step) => (step === first ? { ...first, after: edited } : step));
}
