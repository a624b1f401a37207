import { type FSWatcher, watch } from 'chokidar';
import { messageOf } from '../common/errors.js';
import { stampOf } from './stamp.js';
import type { LogFolders } from './sweep.js';

export interface WatchListener {
  /** A log was written to. */
  onActivity(): void;
  /** A folder is watched from now on, so what was written there a moment ago went unseen. */
  onNewFolder(): void;
  onError(message: string): void;
}

/** Follows the logs at a cost that depends on the number of folders, not of files. */
export class LogWatcher {
  readonly #listener: WatchListener;
  readonly #watchers = new Map<string, FSWatcher>();
  #polled: string[] = [];
  #stamp = '';

  constructor(listener: WatchListener) {
    this.#listener = listener;
  }

  async follow({ folders, polled }: LogFolders, stopped: AbortSignal): Promise<void> {
    this.poll();
    this.#polled = polled;
    this.#stamp = stampOf(polled);
    await this.#drop([...this.#watchers.keys()].filter((folder) => !folders.includes(folder)));
    // One at a time: chokidar holds a folder's whole listing while it starts.
    for (const folder of folders) {
      if (!stopped.aborted && !this.#watchers.has(folder)) await this.#add(folder);
    }
  }

  poll(): void {
    const stamp = stampOf(this.#polled);
    if (stamp !== this.#stamp) this.#listener.onActivity();
    this.#stamp = stamp;
  }

  close(): Promise<void> {
    return this.#drop([...this.#watchers.keys()]);
  }

  async #add(folder: string): Promise<void> {
    // With every entry ignored, chokidar keeps nothing per file, and the folder's raw events still arrive.
    const watcher = watch(folder, { depth: 0, ignoreInitial: true, ignored: (path) => path !== folder });
    this.#watchers.set(folder, watcher);
    watcher.on('raw', (event, name) => {
      if (!isMadeByReading(event, name)) this.#listener.onActivity();
    });
    watcher.on('error', (error) => this.#listener.onError(`Cannot watch ${folder}: ${messageOf(error)}`));
    await new Promise<unknown>((resolve) => watcher.once('ready', () => resolve(undefined)).once('error', resolve));
    this.#listener.onNewFolder();
  }

  async #drop(folders: string[]): Promise<void> {
    for (const folder of folders) {
      await this.#watchers.get(folder)?.close();
      this.#watchers.delete(folder);
    }
  }
}

/** Merely opening an agent's SQLite log makes and removes its side files. */
function isMadeByReading(event: string, name: string | null): boolean {
  return name !== null && (name.endsWith('-shm') || (event === 'rename' && name.endsWith('-wal')));
}
