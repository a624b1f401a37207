import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { sum } from '../../common/collections.js';
import { packageFile } from '../../common/files.js';
import type { FileSink } from '../intake.js';
import { type FileRead, readFile } from '../read-file.js';
import type { Mark } from '../watermark.js';
import type { Assignment, Recording } from './thread.js';

/** A file's turn to be stored. */
export interface FileTurn {
  path: string;
  readInto(sinkFor: (format: string) => FileSink): Promise<FileRead | undefined>;
}

type ThreadSetup = Pick<Assignment, 'home' | 'wantsReads'>;

// Below this, starting a thread costs about what it saves.
const BACKLOG_BYTES = 100e6;
// The second thread hands a file over in one piece, and two enormous lines must not be held at once.
const MAX_SHARED_BYTES = 32e6;
const THREAD_YOUNG_MEGABYTES = 8;

/** Gives each file once, in any order. A large backlog of new logs is shared with a second thread. */
export async function* turnsOf(
  paths: string[],
  marks: Map<string, Mark>,
  setup: ThreadSetup,
): AsyncGenerator<FileTurn> {
  const left = new Set(paths);
  const unread = paths.filter((path) => !marks.has(path) && path.endsWith('.jsonl'));
  const sizes = unread.map(sizeOf);
  const isBacklog = sum(sizes) >= BACKLOG_BYTES;
  // V8's optimiser takes a core from the reading, mostly for code that is soon done with.
  if (isBacklog) tuneV8('--interrupt-budget=2000000');
  // Left to itself, V8 lets the heap grow to four times what is in use.
  setFlagsFromString('--heap-growing-percent=30');
  if (isBacklog && availableParallelism() > 1) {
    const shared = unread.filter((_, index) => (sizes[index] ?? 0) <= MAX_SHARED_BYTES);
    for await (const turn of sharedTurns(shared, setup)) {
      left.delete(turn.path);
      yield turn;
    }
  }
  for (const path of left) yield ownTurn(path, marks.get(path));
}

/** Leaves out the files that the second thread took and could not read. */
async function* sharedTurns(paths: string[], setup: ThreadSetup): AsyncGenerator<FileTurn> {
  const { port1: inbox, port2: port } = new MessageChannel();
  const next = new Int32Array(new SharedArrayBuffer(4));
  tuneV8(`--min-semi-space-size=${THREAD_YOUNG_MEGABYTES / 2}`);
  const thread = new Worker(packageFile('dist/logs/backlog/thread.js'), {
    workerData: { paths, next, port, ...setup } satisfies Assignment,
    transferList: [port],
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: THREAD_YOUNG_MEGABYTES },
  });
  const ended = new Promise((resolve) => thread.on('error', resolve).on('exit', resolve));
  function* arrived(): Generator<FileTurn> {
    for (let got = receiveMessageOnPort(inbox); got; got = receiveMessageOnPort(inbox)) {
      yield recordedTurn(JSON.parse(got.message));
    }
  }
  try {
    // Young generations stay as they are now: growing takes 25 MB, to no gain. Starting a thread undoes this flag.
    await Promise.race([ended, new Promise((resolve) => thread.on('online', resolve))]);
    tuneV8('--semi-space-growth-factor=1');
    for (let path = paths[Atomics.add(next, 0, 1)]; path !== undefined; path = paths[Atomics.add(next, 0, 1)]) {
      yield ownTurn(path, undefined);
      yield* arrived();
    }
    await ended;
    yield* arrived();
  } finally {
    inbox.close();
    await thread.terminate();
  }
}

/** Node 20's. Later versions have other flags, and complain of one that they do not know. */
function tuneV8(flag: string): void {
  if (process.versions.v8.startsWith('11.')) setFlagsFromString(flag);
}

function ownTurn(path: string, mark: Mark | undefined): FileTurn {
  return { path, readInto: (sinkFor) => readFile(path, mark, sinkFor) };
}

function recordedTurn({ path, read, calls }: Recording): FileTurn {
  const readInto: FileTurn['readInto'] = async (sinkFor) => {
    const sink = read?.mark.format === undefined ? undefined : sinkFor(read.mark.format);
    for (const [conversation, given] of calls) {
      if (Array.isArray(given)) sink?.retract(conversation, given);
      else sink?.addSanitised(conversation, given);
    }
    return read;
  };
  return { path, readInto };
}

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    // It is reported when its turn comes.
    return 0;
  }
}
