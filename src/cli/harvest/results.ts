import { groupBy, sum, uniqueBy } from '../../common/collections.js';
import { counted } from '../../common/text/cut.js';
import type { Unsent } from '../../model/outgoing.js';
import type { Delivered } from '../../runs/night/publish.js';
import type { Left, Results } from '../../runs/night/results.js';
import type { Context } from '../../store/context.js';
import type { Report } from '../action.js';

/** What a run wrote, for `--now` and `draft`. */
export function reportOf(context: Context, results: Results & { left?: Left[] }, opening: string): Report {
  if (results.error) context.reporter.say(`harvest: ${results.error}`);
  return {
    json: results,
    exitCode: results.error ? 1 : 0,
    text: () => [opening, ...paragraphs(context, results)].filter(Boolean).join('\n\n'),
  };
}

function paragraphs({ dryRun }: Context, results: Results & { left?: Left[] }): string[] {
  const { published, waiting, refused, postponed, left = [], wouldWrite = [], requests = [], model } = results;
  const skills = (list: Delivered[]): string[] =>
    list.map(({ name, isRevision, reason, path, lessons, status, proposal }) => {
      const head = `${name}${isRevision ? ' (a revision)' : ''}${status === 'waiting' ? `: ${reason}` : ''}`;
      const where = proposal ? `harvest accept ${proposal}` : path;
      return [head, ...lessons.map(({ id, title }) => `${id}  ${title}`), ...(where ? [where] : [])].join('\n    ');
    });
  const earlier = new Set(left.filter((job) => job.left === 'waiting').map(({ skill }) => skill)).size;
  return [
    ...requestTexts(requests),
    list(
      'Would draft and review',
      wouldWrite.map(({ title }) => title),
    ),
    list(dryRun ? 'Would publish' : 'Published', skills(published)),
    list(dryRun ? 'Would wait for you' : 'Waiting for you', skills(waiting)),
    list(
      'Refused',
      refused.map(({ name, reason }) => `${name}: ${reason}`),
    ),
    ...[...groupBy(postponed, ({ reason }) => reason)].map(([reason, jobs]) =>
      list(
        `${reason} Still due`,
        jobs.map(({ id, title }) => `${id}  ${title}`),
      ),
    ),
    list(
      'Set aside',
      left.filter((job) => job.left === 'set-aside').map(({ title, reason }) => `${title}: ${reason}`),
    ),
    [
      dryRun ? dryRunTotal(requests) : `${counted(model.calls, 'model call')}, $${model.costUsd.toFixed(2)}.`,
      published.length > 0 && !dryRun && 'New conversations load what is published. harvest undo takes back the last.',
      waiting.length + earlier > 0 && !dryRun && nextStep(waiting, earlier),
      refused.length > 0 && !dryRun && 'harvest why NAME shows each attempt.',
    ]
      .filter(Boolean)
      .join('\n'),
  ];
}

function nextStep(waiting: Delivered[], earlier: number): string {
  const count = waiting.length + earlier;
  const all = waiting.some(({ isRisky }) => isRisky) ? 'all but the risky' : 'them all';
  return `${counted(count, 'draft waits', 'drafts wait')}: harvest review shows each, and harvest accept --all publishes ${all}.`;
}

/** Instructions and schema are the same for every request of one purpose, so they are shown once. */
export function requestTexts(requests: Unsent[]): string[] {
  return [
    ...uniqueBy(requests, ({ purpose }) => purpose).map(
      ({ purpose, system, schema }) => `===== Sent with each ${purpose} request =====\n${system}\nSchema: ${schema}`,
    ),
    ...requests.map(
      ({ purpose, prompt, bytes }, index) =>
        `===== Request ${index + 1}: ${purpose}, ${kilobytes(bytes)} =====\n${prompt}`,
    ),
  ];
}

function dryRunTotal(requests: Unsent[]): string {
  const total = `${counted(requests.length, 'request')} (${kilobytes(sum(requests.map(({ bytes }) => bytes)))})`;
  const sent =
    requests.length > 0
      ? `${total} would be sent, and more to write and review what the survey names`
      : 'No model would be called';
  return `Dry run: nothing was sent or changed. ${sent}.`;
}

function kilobytes(bytes: number): string {
  return `${(bytes / 1000).toFixed(1)} KB`;
}

function list(heading: string, items: string[]): string {
  return items.length > 0 ? [`${heading}:`, ...items].join('\n  ') : '';
}
