import { cut } from '../../common/text/cut.js';
import { type Found, found } from './pattern.js';
import { procedureOf } from './work/procedure.js';
import { didWork, NOMINATING_SKILL, occurrenceIn, type Work } from './work/work.js';

/** Lessons nominated from inside a conversation, by a call of the `remember` skill. */
export function nominationsIn(works: Work[]): Found[] {
  return works.flatMap((work) => {
    const call = work.actions.findLast(
      ({ step }) => step.kind === 'skill' && NOMINATING_SKILL.test(step.name) && step.outcome !== 'failed',
    );
    if (call?.step.kind !== 'skill') return [];
    // A bare `remember` may be someone else's skill of that name.
    if (call.step.name === 'remember' && call.step.dir && !call.step.dir.endsWith('/auto/remember')) return [];
    const isTyped = call.step.via === 'typed';
    const subject = isTyped ? (work.previous ?? work) : work;
    const last = subject.actions.findLast((action) => action.call && action.role !== 'look' && didWork(action));
    const { steps, commands, files } = procedureOf(last ? [last] : []);
    const note = call.step.args;
    const request = subject.episode.request.startsWith('/') ? '' : cut(subject.episode.request, 120);
    const occurrences = [
      occurrenceIn(subject, [call.step.id, ...subject.episode.steps.slice(-20).map(({ id }) => id)]),
    ];
    if (isTyped && subject !== work) occurrences.push(occurrenceIn(work, [call.step.id], { quote: note }));
    return [
      found({
        kind: 'workflow',
        title: note ?? (request || subject.episode.topic) ?? 'A nominated lesson',
        steps,
        // What the agent wrote is a pointer to the episode, not a preference of the person's.
        lesson: isTyped ? note : undefined,
        commands,
        files,
        phrases: request ? [request] : [],
        occurrences,
        saves: 10,
        foundBy: 'nomination',
      }),
    ];
  });
}
