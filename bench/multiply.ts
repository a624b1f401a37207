import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { corpus } from './measure.js';

const UUID = /\b[0-9a-f]{4}(?=[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-)/g;
const BASH_COMMAND = /("name":"Bash","input":\{"command":"[^"\\|&;]*)"/g;
const DATE = /(?<="timestamp":")\d{4}/g;
// Coprime with the number of logs, so that stepping by it visits each once and any prefix holds some of every set.
const STRIDE = 7919;

/** The real logs over and over, each copy with its own ids, year and command arguments. Gives each file's size. */
export function* multiplyCorpus(target: string, set = '', skipped = 0): Generator<number, never> {
  const source = join(corpus, 'logs', set);
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.jsonl'));
  files.sort();
  for (let count = skipped; ; count++) {
    const copy = Math.floor(count / files.length);
    const path = files[(count * STRIDE) % files.length] ?? '';
    const withFreshIds = (text: string): string => text.replace(UUID, copy.toString(16).padStart(4, 'c'));
    let commands = 0;
    const text = withFreshIds(readFileSync(join(source, path), 'latin1'))
      .replace(DATE, (year) => String(Number(year) - copy))
      .replace(BASH_COMMAND, (whole, start) =>
        copy > 0 && ++commands % 2 ? `${start} v${count}-${commands}"` : whole,
      );
    const file = join(target, `copy-${copy}`, withFreshIds(path));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, 'latin1');
    yield text.length;
  }
}
