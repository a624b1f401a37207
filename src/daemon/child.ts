import { fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { messageOf, orNothing } from '../common/errors.js';
import { packageFile } from '../common/files.js';
import { cut } from '../common/text/cut.js';
import { MINUTE_MS } from '../common/time.js';
import { ProcessTree } from '../model/process-tree.js';
import type { RunEnd, ScheduledJob } from '../store/schedule.js';
import type { Settings } from '../store/settings/schema.js';
import type { LogFolders } from './sweep.js';

export interface Child {
  task: TaskName;
  /** Never rejects, and resolves only when its processes are gone. Nothing means that it was stopped. */
  ended: Promise<TaskResult | undefined>;
  stop(): void;
}

const STDERR_KEPT = 2000;

// What passes between the daemon and its children.

export type TaskName = ScheduledJob | 'read' | 'settle' | 'proposals';

export interface TaskRequest {
  task: TaskName;
  /** The last good ones, whatever `config.yaml` holds now. */
  settings: Settings;
  logs: string[] | undefined;
  library: string;
}

export interface TaskResult extends RunEnd {
  /** One line for the log, when there is something to say. */
  summary?: string;
  /** A trouble that did not stop the task. */
  notice?: string;
  survey?: LogFolders;
  /** One waits in a conversation that has gone quiet, though others may go on. */
  hasNomination?: boolean;
  /** In a synced library, each machine has its own. */
  proposalsFile?: string;
  /** As a fresh process sees it: a long-lived one never learns that the laptop has travelled. */
  timeZone?: string;
}

export type ChildMessage = { say: string } | { result: TaskResult };

/** Runs one task in a process of its own, at low priority, so that its memory and its crashes end with it. */
export function startChild(request: TaskRequest, env: NodeJS.ProcessEnv, say: (message: string) => void): Child {
  const { task } = request;
  const { timeoutMinutes } = request.settings.daemon;
  let result: TaskResult | undefined;
  let stopping: Promise<void> | undefined;
  let stderr = '';

  // The first argument is what a lock names as its holder.
  const child = fork(packageFile('dist/daemon/worker.js'), ['daemon', task], {
    env,
    execArgv: [],
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const stop = (): void => {
    if (child.pid) stopping ??= endTree(child.pid);
  };
  const deadline = setTimeout(() => {
    result ??= { error: `Stopped after ${timeoutMinutes} minutes. Raise daemon.timeoutMinutes if it needs longer.` };
    stop();
  }, timeoutMinutes * MINUTE_MS);

  // It may have gone already, or have a lower priority than that.
  orNothing(() => child.pid && setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL));
  child.stderr?.on('data', (chunk) => {
    stderr = cut(stderr + chunk, STDERR_KEPT);
  });
  child.on('message', (message: ChildMessage) => {
    if ('say' in message) say(message.say);
    // What fails because it is being stopped is no failure.
    else if (!stopping) result = message.result;
  });
  child.on('error', (error) => {
    result ??= { error: `Cannot start a child process: ${messageOf(error)}` };
  });
  // A child that is already dead is reported by its exit.
  if (child.connected) child.send(request, () => {});

  const ended = new Promise<TaskResult | undefined>((resolve) => {
    child.on('close', async (code, signal) => {
      clearTimeout(deadline);
      await stopping;
      const crash = { error: `The ${task} process ended with ${signal ?? `status ${code}`}. ${stderr}`.trim() };
      resolve(result ?? (stopping ? undefined : crash));
    });
  });
  return { task, ended, stop };
}

async function endTree(leader: number): Promise<void> {
  const tree = new ProcessTree(leader);
  await tree.end();
  // The first call returns on sending SIGKILL. The second waits until it has worked.
  await tree.end();
}
