import { join } from 'node:path';
import { sum } from '../src/common/collections.js';
import { digest } from '../src/common/text/hash.js';
import { runNight } from '../src/runs/night/night.js';
import { createContext } from '../src/store/context.js';
import { scriptedModel } from '../tests/support/scripted-model.js';
import { atMost, cli, corpus, type Figure, hasCorpus, inScratchFolder, measureNode, NO_CORPUS } from './measure.js';

/** As long as a thorough skill. */
const DRAFT_BYTES = 3000;
const logs = join(corpus, 'logs', 'chkit');

/** What a first night on the chkit set sends, and how long a night takes without a model. */
export default async function measure(): Promise<Figure[]> {
  if (!hasCorpus) return NO_CORPUS;
  return [...(await inScratchFolder(firstNight)), ...(await inScratchFolder(offlineNights))];
}

/** The answers are scripted, so this measures the requests and the limits, and nothing of the skills' worth. */
async function firstNight(home: string): Promise<Figure[]> {
  const context = await createContext({ env: { HOME: home, HARVEST_HOME: join(home, 'state') }, logs: [logs] });
  const { calls, kilobytes } = context.settings.limits;
  const script = { draft: fillerDraft, review: { verdict: 'pass' }, survey: { patterns: [] } };
  const model = scriptedModel(script, { calls, bytes: 1000 * kilobytes });
  const { published, waiting, refused, postponed } = await runNight(context, { model }).finally(context.close);
  const sizesOf = (wanted?: string): number[] =>
    model.requests.flatMap(({ purpose, bytes }) => (purpose === (wanted ?? purpose) ? bytes / 1000 : []));
  const reviews = sizesOf('review');
  const pairs = sizesOf('draft').map((size, index) => size + (reviews[index] ?? Number.NaN));
  return [
    { name: 'jobs drafted and reviewed', value: String(published.length + waiting.length) },
    atMost('ready jobs that were not', postponed.length + refused.length, 0, '', 0),
    atMost('largest first draft with its review', Math.max(...pairs), 24, ' KB', 1),
    { name: 'sent for drafts and reviews', value: `${sum(pairs).toFixed(1)} KB` },
    { name: 'sent in all, with the survey', value: `${sum(sizesOf()).toFixed(1)} KB in ${sizesOf().length} calls` },
  ];
}

function offlineNights(home: string): Figure[] {
  return ['first night, offline writer', 'a night with nothing new'].map((name) => ({
    name,
    value: `${measureNode([cli, '--now', '--writer', 'offline', '--logs', logs], home).seconds.toFixed(2)} s`,
  }));
}

/** Passes the gates, and is like no other. */
function fillerDraft(_request: unknown, index: number): object {
  const words = Array.from({ length: DRAFT_BYTES / 6 }, (_, at) => `w${digest(`${index} ${at}`).slice(0, 4)}`);
  return {
    name: `filler-${index}`,
    description: words.slice(0, 40).join(' '),
    body: `## Procedure\n\n${words.slice(40).join(' ')}\n\n## Pitfalls\n\n## Verification`,
  };
}
