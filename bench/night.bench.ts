import { join } from 'node:path';
import {
  atMost,
  cli,
  type Figure,
  hasCorpus,
  inScratchFolder,
  type Measured,
  measureNode,
  median,
  NO_CORPUS,
} from './measure.js';
import { multiplyCorpus } from './multiply.js';

const SET = 'context-evaluator';
const ROUNDS = 3;

/** A night with one new conversation in a project of 300 and of 3,000, with lessons published and no model. */
export default function measure(): Figure[] | Promise<Figure[]> {
  if (!hasCorpus) return NO_CORPUS;
  return inScratchFolder((home) => {
    const files = multiplyCorpus(join(home, '.claude/projects'), SET);
    const add = (count: number): void => {
      for (let added = 0; added < count; added++) files.next();
    };
    const harvest = (...args: string[]): Measured => measureNode([cli, ...args], home);
    const night = (): Measured => harvest('--now', '--writer', 'offline');
    const laterNight = (): Record<'seconds' | 'cpuSeconds' | 'mebibytes', number> => {
      night();
      harvest('accept', '--all');
      const runs = Array.from({ length: ROUNDS }, () => {
        add(1);
        return night();
      });
      const middle = (key: 'seconds' | 'cpuSeconds' | 'mebibytes'): number => median(runs.map((run) => run[key]));
      return { seconds: middle('seconds'), cpuSeconds: middle('cpuSeconds'), mebibytes: middle('mebibytes') };
    };

    add(300);
    const first = harvest('scan');
    const small = laterNight();
    add(2700);
    const large = laterNight();
    return [
      { name: 'first scan of 300 conversations', value: `${first.seconds.toFixed(2)} s` },
      atMost(`a night with one more, ${small.seconds.toFixed(2)} s`, small.seconds / first.seconds, 0.4, ' ×'),
      atMost('a night with one more among 3,000, CPU', large.cpuSeconds, 5, ' s'),
      atMost('the same, peak memory', large.mebibytes, 250, ' MiB', 0),
    ];
  });
}
