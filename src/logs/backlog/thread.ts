import { workerData } from 'node:worker_threads';
import { EventPlacer } from '../projects/where.js';
import { readFile } from '../read-file.js';
import type { Assignment, Recording } from './messages.js';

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
