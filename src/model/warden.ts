// The small process that `supervise` puts between itself and a program. No code of ours runs after `kill -9`, but
// the channel to the warden closes, and the warden then ends the program's whole tree.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../common/errors.js';
import { ProcessTree } from './process-tree.js';

export interface Launch {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
}

export interface Ending {
  /** Absent when a signal ended the program, or it never started. */
  exitCode?: number;
  signal?: string;
  /** Why it could not be started. */
  startError?: string;
}

// A child in a group of its own can only be traced while its parent lives, so the tree is looked at regularly.
const SURVEY_MS = 1000;

process.once('message', async (job: Launch) => {
  if (!process.connected) return;
  const ending = await guard(job).catch((error): Ending => ({ startError: messageOf(error) }));
  if (!process.connected) process.exit();
  process.send?.(ending, () => process.exit());
});

async function guard({ command, args, env, cwd }: Launch): Promise<Ending> {
  const toldToStop = new Promise((resolve) => {
    for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, resolve);
  });
  const child = spawn(command, args, { env, cwd, stdio: 'inherit', detached: true });
  await once(child, 'spawn');
  const exit = once(child, 'exit');
  const tree = new ProcessTree(child.pid as number);
  setInterval(() => tree.survey(), SURVEY_MS);
  await Promise.race([exit, toldToStop]);
  await tree.end();
  const [exitCode, signal] = await exit;
  return { exitCode: exitCode ?? undefined, signal: signal ?? undefined };
}
