import { join } from 'node:path';
import { sum } from '../src/collections.js';
import type { Night } from '../src/night/night.js';
import { atMost, cli, corpus, type Figure, hasCorpus, inScratchFolder, measureNode, NO_CORPUS } from './measure.js';

/** No model writes here, so each review is sized with a draft as long as a thorough hand-written skill. */
const DRAFT_KB = 3;

/** What a first night on the chkit set would send, from a dry run, and how long a night takes without a model. */
export default function measure(): Promise<Figure[]> | Figure[] {
  if (!hasCorpus) return NO_CORPUS;
  return inScratchFolder((home) => {
    const now = [cli, '--now', '--json', '--logs', join(corpus, 'logs', 'chkit')];
    const dry: Night = JSON.parse(measureNode([...now, '--writer', 'claude', '--dry-run'], home).stdout);
    const sizes = (dry.requests ?? []).map(({ bytes }) => bytes / 1000);
    const pairs = sizes.flatMap((size, index) => (index % 2 === 0 ? size + (sizes[index + 1] ?? 0) + DRAFT_KB : []));
    const [first, second] = [1, 2].map(() => measureNode([...now, '--writer', 'offline'], home).seconds.toFixed(2));
    return [
      atMost('ready jobs that the limits leave for another night', dry.postponed.length, 0, '', 0),
      atMost(`model calls for ${pairs.length} jobs, with no revision`, sizes.length, 20, '', 0),
      atMost('sent in all', sum(pairs), 200, ' KB', 1),
      atMost('largest first draft with its review', Math.max(...pairs), 24, ' KB', 1),
      { name: 'first night, offline writer', value: `${first} s` },
      { name: 'a night with nothing new', value: `${second} s` },
    ];
  });
}
