import { type MessagePort, workerData } from 'node:worker_threads';
import { EventPlacer, type Sanitised } from '../projects/where.js';
import { type FileRead, readFile } from '../read-file.js';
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

// The second thread. It decodes and redacts; what may be kept is decided, and stored, by the first.
const { paths, next, home, wantsReads, port }: Assignment = workerData;
const placer = new EventPlacer(home, wantsReads);

for (let path = paths[Atomics.add(next, 0, 1)]; path !== undefined; path = paths[Atomics.add(next, 0, 1)]) {
  // A file that is not handed over is read by the first thread, which reports what is wrong with it.
  const recording = await record(path).catch(() => undefined);
  if (recording) port.postMessage(JSON.stringify(recording));
}

async function record(path: string): Promise<Recording> {
  const calls: Recording['calls'] = [];
  const locate = placer.forFile();
  const read = await readFile(path, undefined, () => ({
    wantsReads,
    add: (conversation, raw) => calls.push([conversation, locate(conversation, raw)]),
    retract: (conversation, ids) => calls.push([conversation, ids]),
  }));
  return { path, read, calls };
}
