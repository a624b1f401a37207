import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageFile } from '../common/files.js';
import type { Ending, Launch } from './warden.js';

export interface SuperviseOptions {
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** Written to stdin, which is then closed. */
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Supervised extends Ending {
  stdout: string;
  stderr: string;
  /** Set when it was stopped, rather than ending by itself. */
  stoppedBy?: 'timeout' | 'abort';
}

const MAX_TIMER_MS = 2 ** 31 - 1;
const MAX_KEPT_BYTES = 16 * 1024 * 1024;
const WARDEN_PATIENCE_MS = 10_000;
const DRAIN_MS = 500;

/**
 * Runs a program whose processes do not outlive the call: not after a time-out or an abort, not when it leaves
 * some behind, and not when this process is killed. It never rejects. Of each stream the last 16 MB are kept.
 */
export async function supervise(command: string, args: string[], options: SuperviseOptions): Promise<Supervised> {
  const { env, cwd, input = '', timeoutMs, signal } = options;
  // It is 150 modules, and most nights start no process.
  const { execa } = await import('execa');
  if (signal?.aborted) return { stdout: '', stderr: '', stoppedBy: 'abort' };
  const warden = execa(process.execPath, [packageFile('dist/model/warden.js')], {
    ipcInput: { command, args, env: { ...env }, cwd } satisfies Launch,
    input,
    env: {},
    extendEnv: false,
    // Out of our process group, so that whatever kills the group leaves the warden to clean up.
    detached: true,
    timeout: timeoutMs === undefined ? undefined : Math.min(Math.max(timeoutMs, 1), MAX_TIMER_MS),
    cancelSignal: signal,
    forceKillAfterDelay: WARDEN_PATIENCE_MS,
    buffer: { stdout: false, stderr: false },
    reject: false,
  });
  const [stdout, stderr] = [keepTail(warden.stdout), keepTail(warden.stderr)];
  // A process that has made itself a daemon is out of reach, and may hold the pipes open for ever.
  warden.once('exit', () => {
    setTimeout(() => {
      warden.stdout.destroy();
      warden.stderr.destroy();
    }, DRAIN_MS).unref();
  });
  const { timedOut, isCanceled, ipcOutput } = await warden;
  return {
    ...(ipcOutput[0] as Ending | undefined),
    stdout: stdout(),
    stderr: stderr(),
    stoppedBy: timedOut ? 'timeout' : isCanceled ? 'abort' : undefined,
  };
}

function keepTail(stream: NodeJS.ReadableStream): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    while (bytes > MAX_KEPT_BYTES) bytes -= chunks.shift()?.length ?? 0;
  });
  return () => Buffer.concat(chunks).toString();
}

/** Runs `claude` in an empty folder, where no project's settings can change the account or add to the request. */
export async function runClaude(
  claude: string,
  args: string[],
  options: Omit<SuperviseOptions, 'cwd'>,
): Promise<Supervised> {
  const cwd = mkdtempSync(join(tmpdir(), 'harvest-'));
  try {
    return await supervise(claude, args, { ...options, cwd });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
