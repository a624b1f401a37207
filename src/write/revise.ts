import { z } from 'zod';
import { uniqueBy } from '../common/collections.js';
import { promptFile } from '../common/files.js';
import { type Firing, misfiresOf } from '../learn/backtest.js';
import { describeStep, quoted } from '../learn/describe.js';
import type { History } from '../learn/history.js';
import type { ProjectCount } from '../learn/scan.js';
import { withBacktest, withEvidence } from '../learn/update.js';
import { worded, wordingOf, wordingSchema } from '../learn/wording.js';
import { asData } from '../model/data.js';
import type { Model } from '../model/types.js';
import { type Draft, problemsOf } from './draft.js';
import { lessonEvidence } from './evidence.js';

const answerSchema = z.object({ lessons: z.array(z.object({ id: z.string(), ...wordingSchema.shape })) });
const CASES_SHOWN = 7;

/** Sends back, in one call, each small lesson that failed a gate or whose trigger misfires. Gives those that changed. */
export async function reviseLessons(model: Model, count: ProjectCount, drafts: Draft[]): Promise<Draft[]> {
  const { history, signals } = count;
  const items = drafts.flatMap((draft) => {
    const { lesson } = draft;
    const problems = problemsOf(draft);
    const { missed, needless } = misfiresOf(history, lesson);
    if (problems.length + missed.length + needless.length === 0) return [];
    return [
      `${lesson.id} ${JSON.stringify(wordingOf(lesson))}`,
      ...problems,
      ...(problems.length > 0 ? [`Its evidence: ${lessonEvidence(count, lesson)}`] : []),
      ...cases(history, 'Its trigger missed these', missed, lesson.trigger.kind === 'edit'),
      ...cases(history, 'Its trigger fired for nothing here', needless, false),
    ].join('\n');
  });
  if (items.length === 0) return [];
  const system = `${promptFile('revise')}\n${promptFile('lesson')}`;
  const answer = await model.ask({
    purpose: 'revise',
    system,
    prompt: asData('problems', items.join('\n\n')),
    schema: answerSchema,
  });
  return drafts.filter((draft) => {
    const wording = answer.lessons.find(({ id }) => id === draft.lesson.id);
    if (!wording) return false;
    const revised = withBacktest(
      history,
      withEvidence(history, signals, { ...draft.lesson, ...worded(history, wording) }),
    );
    // A trigger that could stop the mistake is not given up for one that cannot.
    if (problemsOf(draft).length === 0 && draft.lesson.backtest?.stops && !revised.backtest?.stops) return false;
    draft.lesson = revised;
    return true;
  });
}

function cases(history: History, heading: string, firings: Firing[], showsEdits: boolean): string[] {
  const lines = firings.map(({ episode, step, at }) => {
    const edits = history.actions.filter(
      (action) =>
        action.episode.conversation === episode.conversation && action.step.kind === 'edit' && action.step.at <= at,
    );
    const before = showsEdits
      ? ` (after ${
          uniqueBy(
            edits.map((edit) => describeStep(edit.step)),
            String,
          )
            .slice(-3)
            .join(', ') || 'no edit'
        })`
      : '';
    return `  ${step ? describeStep(step) : `typed ${quoted(episode.request, 140)}`}${before}`;
  });
  return lines.length > 0 ? [`${heading} (${lines.length}):`, ...uniqueBy(lines, String).slice(-CASES_SHOWN)] : [];
}
