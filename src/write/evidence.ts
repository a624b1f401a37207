import { groupBy, unique, uniqueBy } from '../common/collections.js';
import { countConversations, type Lesson } from '../common/lesson.js';
import { counted, cut } from '../common/text/cut.js';
import { plainWords } from '../common/text/plain-words.js';
import { describeEpisode, describeFailedCall, describeSignal, describeStep, quoted } from '../learn/describe.js';
import type { Action } from '../learn/history.js';
import type { ProjectCount } from '../learn/scan.js';

const FAILURES_SHOWN = 3;
const QUOTES_SHOWN = 5;
const EPISODES_SHOWN = 3;
const TELLING_STEPS = 8;

/** What a reviewer is shown of a small lesson. */
export function lessonEvidence(count: ProjectCount, lesson: Lesson): string {
  const { history, signals } = count;
  const { kind, evidence, commands, foundBy } = lesson;
  const cited = new Set(evidence.map(({ events }) => events[0]));
  const failures = history.actions.filter(({ step }) => cited.has(step.id) && kind === 'pitfall');
  const isCured = ({ episode, index }: Action): boolean =>
    episode.steps
      .slice(index + 1, index + 6)
      .some((step) => step.kind === 'command' && commands.some((one) => step.command.includes(stem(one))));
  const score = (action: Action): number =>
    2 * Number(isCured(action)) + Math.min(1.5, (action.step.diagnosis?.length ?? 0) / 120);
  const examples = failures.toReversed().sort((a, b) => score(b) - score(a));
  const counts = signals.filter(({ key, kind: sort }) => lesson.signals?.includes(key) && sort !== 'failure');
  const quotes = unique(evidence.flatMap(({ quote }) => quote ?? []));
  return [
    `a ${foundBy === 'nomination' ? 'nomination' : kind}, seen in ${countConversations(evidence)} of ${counted(history.conversations.length, 'conversation')}`,
    ...examples.slice(0, FAILURES_SHOWN).map((action) => describeFailedCall(history, action)),
    ...counts.slice(0, 4).map((signal) => `  ${describeSignal(history, signal)}`),
    ...quotes.slice(-QUOTES_SHOWN).map((quote) => `  typed ${quoted(quote, 240)}`),
    ...commands.flatMap((command) => recordOf(count, command, quotes)),
  ].join('\n');
}

/** What the writer and the reviewer of a job's skill are shown. */
export function jobEvidence({ history }: ProjectCount, { evidence }: Lesson, episodesShown = EPISODES_SHOWN): string {
  const cited = new Set(evidence.map(({ episode }) => episode));
  const episodes = history.episodes.filter(({ id }) => cited.has(id));
  const keysOf = ({ steps }: (typeof episodes)[number]): string[] =>
    unique(
      steps.flatMap((step) =>
        step.kind === 'edit'
          ? `edit ${step.path}`
          : history.partsOf(step).flatMap(({ key, looks }) => (looks ? [] : key)),
      ),
    );
  const usual = [...groupBy(episodes.flatMap(keysOf), (key) => key)]
    .filter(([, same]) => same.length >= Math.max(2, episodes.length / 4))
    .sort(([, a], [, b]) => b.length - a.length);
  const score = (episode: (typeof episodes)[number]): number =>
    Math.min(TELLING_STEPS, keysOf(episode).filter((key) => usual.some(([each]) => each === key)).length) +
    Number(episode.steps.some(({ outcome }) => outcome === 'failed'));
  const examples = uniqueBy(
    episodes.toReversed().sort((a, b) => score(b) - score(a)),
    ({ conversation }) => conversation,
  );
  return [
    `asked ${counted(episodes.length, 'time')}, as ${unique(evidence.flatMap(({ quote }) => quote ?? []))
      .slice(-QUOTES_SHOWN)
      .map((quote) => quoted(quote, 120))
      .join(', ')}`,
    `usual steps: ${usual
      .slice(0, 12)
      .map(([key, same]) => `${key} (${same.length})`)
      .join(', ')}`,
    ...examples.slice(0, episodesShown).map((episode) => `example\n${describeEpisode(history, episode)}`),
  ].join('\n');
}

/** How a command has fared, and what the person has said of it: they may have forbidden it after it worked. */
function recordOf({ history }: ProjectCount, command: string, shown: string[]): string[] {
  const runs = history.actions.filter(({ step }) => step.kind === 'command' && step.command.includes(stem(command)));
  const worked = runs.filter(({ step }) => step.outcome === 'ok');
  const last = worked.at(-1)?.step;
  const name = plainWords(
    stem(command)
      .split(' ')
      .filter((word) => !word.startsWith('-'))
      .slice(-2)
      .join(' ')
      .replace(/^.*\//, ''),
  );
  const said = history.episodes.filter(
    ({ request }) =>
      name.length > 5 && plainWords(request).includes(name) && !shown.some((quote) => request.includes(quote)),
  );
  return [
    ...(last
      ? [`  ${cut(command, 60)} worked in ${worked.length} of ${runs.length} runs, last: ${describeStep(last)}`]
      : []),
    ...said.slice(-2).map(({ request }) => `  typed ${quoted(request, 200)}`),
  ];
}

function stem(command: string): string {
  return command.replace(/\s*["']?<.*/, '');
}
