import type { Job, RunEnd } from '../store/schedule.js';
import type { Settings } from '../store/settings/schema.js';
import type { LogFolders } from './sweep.js';

// What passes between the daemon and its children.

export type TaskName = Job | 'read' | 'settle' | 'proposals';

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
