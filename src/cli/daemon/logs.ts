import { setTimeout as sleep } from 'node:timers/promises';
import colors from 'picocolors';
import { type LogEntry, logFiles, readLog } from '../../daemon/log.js';
import { stampOf } from '../../daemon/stamp.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { localTime } from './times.js';

interface Options {
  lines: number;
  errors?: boolean;
  follow?: boolean;
}

export async function logs({ paths }: Context, { options }: Input<Options>): Promise<Report> {
  const read = (): LogEntry[] => readLog(paths.logDir).filter(({ level }) => !options.errors || level === 'error');
  if (options.follow) await follow(paths.logDir, read, options.lines);
  const entries = read().slice(-options.lines);
  const nothing = `No ${options.errors ? 'errors' : 'entries'} in ${paths.logDir}. The daemon writes its log there.`;
  return { json: { folder: paths.logDir, entries }, text: () => entries.map(showEntry).join('\n') || nothing };
}

export function showEntry({ time, level, task = 'daemon', msg }: LogEntry): string {
  const message = `${level === 'error' ? `${colors.red('error:')} ` : ''}${msg.replaceAll('\n', '\n    ')}`;
  return `${colors.dim(localTime(Date.parse(time)))}  ${task.padEnd(9)}  ${message}`;
}

async function follow(logDir: string, read: () => LogEntry[], lines: number): Promise<void> {
  let last: string | undefined;
  let stamp: string | undefined;
  while (process.stdout.writable) {
    const latest = stampOf(logFiles(logDir));
    const entries = latest === stamp ? [] : read();
    // Found by content, as rotation moves every position.
    const start = last ? entries.findLastIndex((entry) => JSON.stringify(entry) === last) + 1 : -lines;
    for (const entry of entries.slice(start)) {
      process.stdout.write(`${showEntry(entry)}\n`);
      last = JSON.stringify(entry);
    }
    stamp = latest;
    await sleep(500);
  }
}
