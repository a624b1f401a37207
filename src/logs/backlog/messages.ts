import type { MessagePort } from 'node:worker_threads';
import type { Sanitised } from '../projects/where.js';
import type { FileRead } from '../read-file.js';
import type { RawConversation } from '../reader.js';

/** What the second thread is started with. */
export interface Assignment {
  paths: string[];
  /** Shared by both threads: its one element is the index of the first path that neither has taken. */
  next: Int32Array;
  home: string;
  wantsReads: boolean;
  port: MessagePort;
}

/** One file, as the second thread read it. */
export interface Recording {
  path: string;
  read: FileRead | undefined;
  calls: [conversation: RawConversation, addedOrRetracted: Sanitised | string[]][];
}
