import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Transcript } from '../../demo/transcript.js';

/** Waits until `look` gives something truthy, and gives that. */
export async function eventually(look, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const seen = await look();
    if (seen) return seen;
    if (Date.now() > deadline) throw new Error(`Never came true: ${look}`);
    await sleep(50);
  }
}

/** Every live process, as `{ pid, parent, nice, kibibytes }`. */
export function processes() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,nice=,rss=,stat='], { encoding: 'utf8' }).trim().split('\n');
  return rows
    .filter((row) => !row.includes('Z'))
    .map((row) => row.trim().split(/\s+/).map(Number))
    .map(([pid, parent, nice, kibibytes]) => ({ pid, parent, nice, kibibytes }));
}

export function descendants(pid, all = processes()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, all)]);
}

export function survivors(earlier) {
  return processes().filter(({ pid }) => earlier.some((each) => each.pid === pid));
}

/** A made-up conversation in which the same job is done, as it is in every other with that `job`. */
export function routine(id, { job = 'release', cwd = '/home/dev/shop', at = Date.now() - 3_600_000 } = {}) {
  return new Transcript({ id, at, cwd })
    .prompt(`please do the ${job} run`)
    .fail(`./scripts/${job}-ship.sh --stage`, `error: ${job}.lock is out of date`)
    .run(`./scripts/${job}-prepare.sh --refresh`, 'refreshed')
    .run(`./scripts/${job}-ship.sh --stage`, 'staged')
    .run(`./scripts/${job}-verify.sh --strict`, 'verified')
    .reply('Done.');
}

/** Enough of them for the job to be ready. */
export function saveRoutines(logs, options = {}) {
  for (let day = 1; day <= 7; day++) {
    routine(`${options.job ?? 'release'}-${day}`, { ...options, at: Date.now() - day * 86_400_000 }).save(logs);
  }
}
