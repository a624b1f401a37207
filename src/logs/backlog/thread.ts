import { workerData } from 'node:worker_threads';
import { memoised } from '../../common/collections.js';
import { findCheckout } from '../../common/git.js';
import { readFile } from '../read-file.js';
import { sanitise } from '../sanitise.js';
import type { Assignment, Recording } from './messages.js';

// The second thread. It decodes and redacts; what may be kept is decided, and stored, by the first.
const { paths, next, home, port }: Assignment = workerData;
const rootOf = memoised((folder: string) => findCheckout(folder, home)?.root ?? folder);

for (let path = paths[Atomics.add(next, 0, 1)]; path !== undefined; path = paths[Atomics.add(next, 0, 1)]) {
  // A file that is not handed over is read by the first thread, which reports what is wrong with it.
  const recording = await record(path).catch(() => undefined);
  if (recording) port.postMessage(JSON.stringify(recording));
}

async function record(path: string): Promise<Recording> {
  const calls: Recording['calls'] = [];
  const read = await readFile(path, undefined, () => ({
    add: (conversation, raw) => {
      const event = sanitise(raw, { root: rootOf(conversation.folder), home });
      calls.push([conversation, { event, position: raw.position, cwd: raw.cwd }]);
    },
    retract: (conversation, ids) => calls.push([conversation, ids]),
  }));
  return { path, read, calls };
}
