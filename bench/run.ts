import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';

// `npm run bench` runs every `*.bench.ts` in this folder; `npm run bench -- scan` runs those whose name has "scan".
const wanted = process.argv.slice(2);
const files = readdirSync(import.meta.dirname).filter(
  (name) => name.endsWith('.bench.ts') && (wanted.length === 0 || wanted.some((word) => name.includes(word))),
);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const file of files) {
  console.log(`\n${file.replace('.bench.ts', '')}`);
  // A process each: the heap that one leaves behind makes every child slower to start for the next.
  const args = [...process.execArgv, join(import.meta.dirname, 'report.ts'), file];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
