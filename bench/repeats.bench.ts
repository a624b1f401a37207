import { join } from 'node:path';
import { sum } from '../src/common/collections.js';
import type { Replay } from '../src/runs/replay/replay.js';
import {
  atLeast,
  atMost,
  cli,
  corpus,
  type Figure,
  hasCorpus,
  inScratchFolder,
  measureNode,
  NO_CORPUS,
} from './measure.js';

const SETS = ['chkit', 'context-evaluator', 'cc-backend', 'cee'];

/** What replay covers on each real set. */
export default async function measure(): Promise<Figure[]> {
  return hasCorpus ? inScratchFolder(coverage) : NO_CORPUS;
}

function coverage(home: string): Figure[] {
  const sets = SETS.map((name) => {
    const { stdout, seconds } = measureNode([cli, 'replay', '--json', '--logs', join(corpus, 'logs', name)], home, {
      TZ: 'UTC',
    });
    return { name, seconds, ...(JSON.parse(stdout) as Replay) };
  });
  const total = (key: 'repeats' | 'stopped' | 'forewarned' | 'hinted' | 'hints' | 'wrongHints'): number =>
    sum(sets.map((set) => set[key]));
  return [
    ...sets.map(({ name, repeats, stopped, forewarned, hinted, hints, wrongHints, seconds }) => ({
      name: `replay of ${name}`,
      value: `${repeats} repeats, ${stopped} stopped, ${forewarned} forewarned, ${hinted} hinted; ${wrongHints} of ${hints} hints wrong; ${seconds.toFixed(1)} s`,
    })),
    atLeast(
      'repeats covered, in all',
      (100 * (total('stopped') + total('forewarned') + total('hinted'))) / total('repeats'),
      70,
      '%',
      1,
    ),
    atMost('hints wrong, in all', (100 * total('wrongHints')) / total('hints'), 5, '%', 1),
  ];
}
