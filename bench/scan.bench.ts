import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  atMost,
  cli,
  type Figure,
  hasCorpus,
  inScratchFolder,
  type Measured,
  measureNode,
  middleOf,
  NO_CORPUS,
} from './measure.js';
import { multiplyCorpus } from './multiply.js';

const BYTES = 500e6;
const ROUNDS = 5;
const PLAIN_PASS = join(import.meta.dirname, 'plain-pass.mjs');

export default function scanSpeed(): Figure[] | Promise<Figure[]> {
  if (!hasCorpus) return NO_CORPUS;
  return inScratchFolder((home) => {
    const logs = join(home, '.claude/projects');
    const files = multiplyCorpus(logs);
    let bytes = 0;
    const growTo = (wanted: number): void => {
      while (bytes < wanted) bytes += files.next().value;
    };
    const scan = (): Measured => measureNode([cli, 'scan', '--json'], home);
    const firstScan = (): Measured => {
      rmSync(join(home, 'state'), { recursive: true, force: true });
      return scan();
    };

    growTo(BYTES / 10);
    const tenth = typical(firstScan);
    growTo(BYTES);
    // In turns, so that a slow spell of the machine falls on both.
    const turns = Array.from({ length: ROUNDS }, () => ({
      plain: measureNode([PLAIN_PASS, logs], home),
      first: firstScan(),
    }));
    const plain = middleOf(turns.map((turn) => turn.plain));
    const first = middleOf(turns.map((turn) => turn.first));
    const databaseShare = (100 * statSync(join(home, 'state/harvest.db')).size) / bytes;
    const nothingNew = typical(scan);
    const oneNew = typical(() => {
      growTo(bytes + 1);
      return scan();
    });

    const againstPlain = (name: string, { seconds }: Measured, limit: number): Figure =>
      atMost(`${name}, ${seconds.toFixed(2)} s`, seconds / plain.seconds, limit, ' ×');
    return [
      { name: 'plain readline and JSON.parse pass over 500 MB', value: `${plain.seconds.toFixed(2)} s` },
      againstPlain('first scan', first, 0.5),
      // A busy machine changes this less than the elapsed time.
      { name: 'first scan, CPU time of all threads', value: `${(first.cpuSeconds / plain.cpuSeconds).toFixed(2)} ×` },
      atMost('first scan, peak memory', first.mebibytes, 160, ' MiB', 0),
      againstPlain('nothing new', nothingNew, 0.1),
      againstPlain('one new conversation', oneNew, 0.2),
      atMost('500 MB against 50 MB, time', first.seconds / tenth.seconds, 12, ' ×'),
      atMost('500 MB against 50 MB, memory', first.mebibytes / tenth.mebibytes, 1.5, ' ×'),
      atMost('database, share of the logs', databaseShare, 3, '%'),
    ];
  });
}

function typical(run: () => Measured): Measured {
  return middleOf(Array.from({ length: ROUNDS }, run));
}
