import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { sum } from '../src/common/collections.js';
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

interface Score {
  ready: number;
  right: number;
  due: number;
  found: number;
  verdicts: { verdict: string }[];
}

/** Precision and recall of `harvest scan` with no model, by the scorer and the labels that come with the corpus. */
export default async function countingQuality(): Promise<Figure[]> {
  if (!hasCorpus) return NO_CORPUS;
  const { score } = await import(pathToFileURL(join(corpus, '../score-candidates.mjs')).href);
  const sets = readdirSync(join(corpus, 'labels')).flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);
  const scores: Score[] = [];
  for (const set of sets) {
    const args = [cli, 'scan', '--json', '--logs', join(corpus, 'logs', set)];
    const { stdout } = await inScratchFolder((home) => measureNode(args, home));
    const labels = JSON.parse(readFileSync(join(corpus, 'labels', `${set}.json`), 'utf8'));
    scores.push(score(JSON.parse(stdout).candidates, labels));
  }
  const total = (key: 'ready' | 'right' | 'due' | 'found'): number => sum(scores.map((each) => each[key]));
  const noise = scores.flatMap(({ verdicts }) => verdicts).filter(({ verdict }) => verdict === 'noise');
  return [
    ...scores.map(({ ready, right, due, found }, index) => ({
      name: sets[index] ?? '',
      value: `precision ${right}/${ready}, recall ${found}/${due}`,
    })),
    atLeast('precision, all sets', total('right') / total('ready'), 0.75),
    atLeast('recall, all sets', total('found') / total('due'), 0.2),
    atMost('noise that is ready', noise.length, 0, '', 0),
  ];
}
