import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Transcript } from '../demo/transcript.js';
import { readLog } from '../src/daemon/log.js';
import { daemonSettings } from '../src/store/settings/schema.js';
import { atMost, cli, type Figure, inScratchFolder } from './measure.js';

const FILES = 10_000;
const PROJECTS = 100;
const IDLE_SECONDS = 60;
/** Long enough for the reads that follow a start or a change to have ended. */
const SETTLES_MS = 45_000;

export default async function daemon(): Promise<Figure[]> {
  if (process.platform !== 'linux') return [{ name: 'skipped', value: 'it reads /proc' }];
  return inScratchFolder(async (home) => {
    const [oldest = ''] = Array.from({ length: FILES }, (_, index) =>
      conversation(index).save(join(home, '.claude/projects')),
    );
    const env = { HOME: home, HARVEST_HOME: join(home, 'state'), PATH: join(home, 'bin') };
    const child = spawn(process.execPath, [cli, 'daemon'], { env, stdio: 'ignore' });
    try {
      return await measure(child.pid ?? 0, join(home, 'state/logs'), oldest);
    } finally {
      child.kill();
      await once(child, 'exit');
    }
  });
}

async function measure(pid: number, logDir: string, oldest: string): Promise<Figure[]> {
  const reads = (): number => readLog(logDir).filter(({ task }) => task === 'read').length;
  await secondsUntil(() => reads() === 1);
  await sleep(SETTLES_MS);

  const before = cpuSeconds(pid);
  await sleep(IDLE_SECONDS * 1000);
  const after = cpuSeconds(pid);
  const idle = (after.own + after.children - before.own - before.children) / IDLE_SECONDS;
  const [now, peak] = [mebibytes(pid, 'VmRSS'), mebibytes(pid, 'VmHWM')];

  appendFileSync(oldest, `${JSON.stringify(conversation(0).prompt('one more thing').records.at(-1))}\n`);
  const delay = await secondsUntil(() => reads() === 2);
  // A sweep is the same child as this read, so its cost is spread over the time between two.
  const sweep = (cpuSeconds(pid).children - after.children) / (daemonSettings.parse({}).sweepMinutes * 60);
  return [
    atMost(`memory, idle with ${FILES.toLocaleString('en')} logs`, now, 100, ' MiB', 0),
    { name: 'peak memory since the start', value: `${peak.toFixed(0)} MiB` },
    { name: `CPU over ${IDLE_SECONDS} idle seconds`, value: `${(100 * idle).toFixed(2)}%` },
    atMost('CPU with the sweeps', 100 * (idle + sweep), 0.5, '%'),
    atMost('from a new line in the oldest log until it is stored', delay, 30, ' s', 1),
  ];
}

function conversation(index: number): Transcript {
  const options = { id: `c${index}`, at: Date.UTC(2026, 0, 1) + index * 60_000, cwd: `/home/dev/p${index % PROJECTS}` };
  return new Transcript(options).prompt(`look at item ${index}`).run('git status', 'clean');
}

async function secondsUntil(isDone: () => boolean): Promise<number> {
  const started = performance.now();
  while (!isDone()) {
    if (performance.now() - started > 300_000) throw new Error('The daemon never read the logs.');
    await sleep(200);
  }
  return (performance.now() - started) / 1000;
}

/** Fields 14 to 17 of proc_pid_stat(5). */
function cpuSeconds(pid: number): { own: number; children: number } {
  const ticksPerSecond = Number(execFileSync('getconf', ['CLK_TCK']));
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  const [user = 0, system = 0, childUser = 0, childSystem = 0] = fields.slice(11, 15).map(Number);
  return { own: (user + system) / ticksPerSecond, children: (childUser + childSystem) / ticksPerSecond };
}

function mebibytes(pid: number, field: string): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}
