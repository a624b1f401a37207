import { HarvestError } from '../../common/errors.js';
import { type LessonLine, lineOf } from '../../common/lesson.js';
import { cut } from '../../common/text/cut.js';
import { rejecting, unrejecting } from '../../library/changes.js';
import { addingLessons, changingLesson } from '../../library/lesson-changes.js';
import { statedLines } from '../../library/lesson-lines.js';
import { type PlacedLine, placedLines, rejectedSkills } from '../../library/lesson-places.js';
import { homeName, type Library, type LibrarySkill } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import type { Change, JournalStep } from '../../store/journal.js';
import { listLessons } from '../../store/lessons.js';
import { addProposal, listProposals, setProposalState } from '../../store/proposals.js';

// The no to one lesson is a rejected proposal to add it. That keeps its line, and the journal can take it back.

/** A lesson that a decision is about. A candidate has no `state`. */
export interface Decided extends Partial<PlacedLine> {
  id: string;
  project: string | null;
}

export function findLesson(context: Context, library: Library, typed: string): Decided | undefined {
  const id = typed.toLowerCase();
  const place = placedLines(context, library).get(id);
  if (place) return { ...place, id };
  const candidate = listLessons(context.db).find((lesson) => lesson.id === id);
  return candidate && { id, project: candidate.project, line: lineOf(candidate) };
}

export function rejectingLesson(context: Context, library: Library, lesson: Decided, reason?: string): Change {
  const { id, state, skill: name, project, proposal } = lesson;
  if (state === 'rejected' || state === 'removed') throw new HarvestError(`it has already been ${state}.`);
  if (state === 'promoted') throw new HarvestError(`${name} has been promoted. Delete its line in the repository.`);
  const skill = state && !proposal ? library.skills.find((one) => homeName(one) === name) : undefined;
  if (skill && !skill.ours)
    throw new HarvestError(`${skill.name} is your own skill. Delete the line in ${skill.path}.`);
  if (skill?.pinned) throw new HarvestError(`${skill.name} is pinned. Run harvest unpin ${skill.name} first.`);
  if (skill && isAllOf(skill, id))
    return { ...rejecting(context, skill, reason), summary: `Rejected ${id}, and with it ${skill.name}` };
  const line = requireLine(lesson, 'reject');
  const summary = `Rejected ${named(line)}`;
  const { db, paths } = context;
  const skills = name ? [name] : [];
  const action = { do: 'add-lessons' as const, project, skill: name, lines: [line] };
  const no = addProposal(
    db,
    paths.library,
    { kind: 'lesson', subject: `no ${id}`, skills, title: summary, reason: '', action },
    context.now(),
  );
  if (no) setProposalState(db, paths.library, no, 'withdrawn', 'its lesson is no longer rejected');
  const steps: JournalStep[] = no
    ? [{ do: 'decide', id: no, before: 'withdrawn', after: 'rejected', remark: reason }]
    : [];
  return {
    kind: 'reject',
    summary,
    skills,
    steps: [...(skill ? changingLesson('reject', summary, skill, id).steps : []), ...steps],
  };
}

/** A candidate, and a lesson whose proposal still waits, only lose their no. Any other is published. */
export function restoringLesson(context: Context, library: Library, lesson: Decided): Change {
  const { id, state, skill = '' } = lesson;
  if (!state) throw new HarvestError(`it is a candidate, and not rejected. To write it: harvest draft ${id}`);
  if (state === 'waiting') throw new HarvestError(`it waits for you: harvest accept ${lesson.proposal?.id ?? skill}`);
  if (state === 'published' || state === 'promoted') throw new HarvestError(`it is ${state} already, in ${skill}.`);
  const whole = rejectedSkills(context).findLast((one) => homeName(one) === skill && one.record?.job === id);
  if (whole) return unrejecting(context, whole);
  const line = requireLine(lesson, 'restore');
  const proposals = listProposals(context.db, context.paths.library);
  const lifts = proposals.flatMap((one): JournalStep | [] =>
    one.subject === `no ${id}` && one.state === 'rejected'
      ? { do: 'decide', id: one.id, before: 'rejected', after: 'withdrawn' }
      : [],
  );
  const waits = proposals.some(
    ({ state, action }) => state === 'open' && action.do === 'add-lessons' && action.lines.some((one) => one.id === id),
  );
  if (waits || !skill) {
    const summary = `Restored ${named(line)}, which ${waits ? 'waits for you' : 'is a candidate'} again`;
    return { kind: 'restore', summary, skills: skill ? [skill] : [], steps: lifts };
  }
  const isInDraft = library.skills.some(
    ({ name, status, kind }) => name === skill && status === 'draft' && kind === 'lessons',
  );
  const change = addingLessons(context, library, { project: lesson.project, skill, atOnce: !isInDraft }, [line]);
  return {
    ...change,
    kind: 'restore',
    summary: `Restored ${named(line)} to ${change.skills[0]}`,
    steps: [...change.steps, ...lifts],
  };
}

/** One lesson of a proposal. The others go on waiting. */
export function acceptingLesson(context: Context, library: Library, lesson: Decided): Change {
  const { id, state, skill, proposal } = lesson;
  if (state !== 'waiting')
    throw new HarvestError(`it does not wait for you. harvest why ${id} says what became of it.`);
  if (!proposal)
    throw new HarvestError(
      `it is in the draft ${skill}. Reject the lessons that you do not want, then: harvest accept ${skill}`,
    );
  const line = requireLine(lesson, 'accept');
  const change = addingLessons(context, library, { project: lesson.project, skill }, [line]);
  return { ...change, summary: `Added ${named(line)} to ${change.skills[0]}` };
}

/** A job's skill is that lesson written out. Once published, it stays for the other lessons that it states. */
function isAllOf(skill: LibrarySkill, id: string): boolean {
  const isAlone = [...statedLines(skill.text, skill).keys()].every((other) => other === id);
  const isDraft = skill.status === 'draft';
  return skill.record?.job === id ? isDraft || isAlone : isDraft && isAlone && skill.kind === 'lessons';
}

function requireLine({ line, skill, state, proposal }: Decided, verb: string): LessonLine {
  if (state === 'waiting' && proposal && proposal.action.do !== 'add-lessons')
    throw new HarvestError(`it is part of a revision: harvest ${verb} ${proposal.id}`);
  if (line) return line;
  throw new HarvestError(
    skill
      ? `no one line of ${skill} states it. To ${verb} the whole skill: harvest ${verb} ${skill}`
      : 'only another machine has it.',
  );
}

function named({ id, text }: LessonLine): string {
  return `${id} ("${cut(text, 100)}")`;
}
