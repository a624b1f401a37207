import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Figure } from './measure.js';

// `npm run bench` runs every `*.bench.ts` in this folder; `npm run bench -- scan` runs those whose name has "scan".
const wanted = process.argv.slice(2);
const files = readdirSync(import.meta.dirname).filter(
  (name) => name.endsWith('.bench.ts') && (wanted.length === 0 || wanted.some((word) => name.includes(word))),
);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const file of files) {
  console.log(`\n${file.replace('.bench.ts', '')}`);
  const figures: Figure[] = await (await import(`./${file}`)).default();
  for (const { name, value, target, met } of figures) {
    const verdict = target === undefined ? '' : `  (target ${target}: ${met ? 'met' : 'MISSED'})`;
    console.log(`  ${name.padEnd(58)} ${value}${verdict}`);
  }
}
