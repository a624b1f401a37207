import type { LessonLine } from '../../common/lesson.js';
import { digest } from '../../common/text/hash.js';
import { notesOn } from '../../hooks/ledger.js';
import { commandMatcher, errorMatcher, pathMatcher, promptMatcher } from '../../hooks/match.js';
import { runHook } from '../../hooks/run.js';
import { publishedLessons } from '../../library/lesson-lines.js';
import type { Library } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import type { Delivery } from '../../store/deliveries.js';
import type { Moment } from './moments.js';

export interface Given extends Delivery {
  moment: Moment;
  text: string;
}

/** The hooks themselves are run, so nothing counts that they would not do. */
export function deliver(context: Context, library: Library, moments: Moment[]): Given[] {
  const lessons = publishedLessons(library).map((line) => ({ ...line, mayFire: firingTest(line) }));
  return moments.flatMap((moment) => {
    const { id, folder, project } = moment.conversation;
    const session = digest(id);
    // Only to save starting a process for every call.
    const due = lessons.filter(({ skill, mayFire }) => (skill.project ?? project) === project && mayFire(moment));
    if (due.length === 0) return [];
    return moment.events.flatMap((event) => {
      const earlier = notesOn(context, session).length;
      const { text } = runHook(context, { session_id: session, cwd: folder, ...event });
      const notes = notesOn(context, session).slice(earlier);
      return notes.map((note) => ({ ...note, conversation: id, at: moment.at, moment, text }));
    });
  });
}

function firingTest({ trigger, errors }: LessonLine): (moment: Moment) => boolean {
  const printsError = errorMatcher(errors);
  const matches =
    trigger.kind === 'command'
      ? commandMatcher(trigger)
      : trigger.kind === 'edit'
        ? pathMatcher(trigger.globs)
        : promptMatcher(trigger.kind === 'prompt' ? trigger.phrases : []);
  return ({ episode, step, output }) => {
    if (!episode) return trigger.kind === 'start';
    if (!step) return trigger.kind === 'prompt' && matches(episode.request);
    const subject = step.kind === 'command' ? step.command : step.kind === 'edit' ? step.path : '';
    return printsError(output) || (step.kind === trigger.kind && matches(subject));
  };
}
