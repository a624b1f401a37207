import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** One line of the report. A `*.bench.ts` file's default export gives a list of them. */
export interface Figure {
  name: string;
  value: string;
  target?: string;
  met?: boolean;
}

export interface Measured {
  seconds: number;
  cpuSeconds: number;
  mebibytes: number;
  stdout: string;
}

export const cli: string = resolve(import.meta.dirname, '../dist/cli.js');
export const corpus: string = process.env.HARVEST_CORPUS ?? resolve(import.meta.dirname, '../../shared/corpus');
export const hasCorpus: boolean = existsSync(corpus);
export const NO_CORPUS: Figure[] = [{ name: 'skipped', value: 'no corpus; set HARVEST_CORPUS' }];

const REPORT_PEAK = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** Wall time and peak memory of a whole node process, with `home` as its HOME and nothing on its PATH. */
export function measureNode(args: string[], home: string, env: NodeJS.ProcessEnv = {}): Measured {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_PEAK, ...args], {
    env: { HOME: home, HARVEST_HOME: join(home, 'state'), PATH: join(home, 'bin'), ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}: ${output[2]}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3] ?? '');
  return {
    seconds,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    mebibytes: maxRSS / 1024,
    stdout: output[1] ?? '',
  };
}

export async function inScratchFolder<Result>(work: (folder: string) => Result | Promise<Result>): Promise<Result> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'harvest-bench-')));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function middleOf(runs: Measured[]): Measured {
  const middle = (key: 'seconds' | 'cpuSeconds' | 'mebibytes'): number => median(runs.map((each) => each[key]));
  return { seconds: middle('seconds'), cpuSeconds: middle('cpuSeconds'), mebibytes: middle('mebibytes'), stdout: '' };
}

export function atMost(name: string, value: number, limit: number, unit: string, digits = 2): Figure {
  return { name, value: `${value.toFixed(digits)}${unit}`, target: `≤ ${limit}${unit}`, met: value <= limit };
}

export function atLeast(name: string, value: number, limit: number, unit = '', digits = 2): Figure {
  return { name, value: `${value.toFixed(digits)}${unit}`, target: `≥ ${limit}${unit}`, met: value >= limit };
}
