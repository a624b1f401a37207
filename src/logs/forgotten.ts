import type { LogEvent } from '../common/events.js';
import { readTextIfPresent, writePrivate } from '../common/files.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { findConversations } from '../store/conversations.js';
import type { Database } from '../store/database.js';
import type { StoredFolder } from '../store/folders.js';
import * as store from '../store/forget.js';
import type { Placed } from './projects/choice.js';
import { isTellingName, nameFromPath, portablePath } from './projects/naming.js';
import { openingOf } from './twins.js';

/** What `harvest forget` has erased, known by digests alone. */
export class Forgotten {
  readonly #db: Database;
  #digests = new Set<string>();
  #folders = new WeakMap<object, boolean>();

  constructor(context: Context) {
    this.#db = context.db;
    addForgotten(context, []);
    this.refresh();
  }

  refresh(): void {
    if (store.countForgotten(this.#db) === this.#digests.size) return;
    this.#digests = store.forgottenDigests(this.#db);
    this.#folders = new WeakMap();
  }

  /** An event's id is a digest already. */
  hasEvent(id: string): boolean {
    return this.#digests.has(id);
  }

  hasConversation(id: string): boolean {
    return this.#digests.size > 0 && this.#digests.has(digest(id));
  }

  hasFolder(placed: Placed): boolean {
    if (this.#digests.size === 0) return false;
    const { root, checkout } = placed;
    // Where git can be asked, a namesake is told apart.
    const marks = (): string[] => (checkout ? placeMarks(root, checkout) : folderMarks(root, undefined));
    const has = this.#folders.get(placed) ?? marks().some((mark) => this.#digests.has(mark));
    this.#folders.set(placed, has);
    return has;
  }

  /** A rendering that was stored before has already been found to be another conversation. */
  hasRendering(id: string, events: LogEvent[]): boolean {
    const mark = this.#digests.size > 0 && openingOf(events);
    return Boolean(mark && this.#digests.has(mark) && findConversations(this.#db, id).length === 0);
  }
}

/** The digests are in a file as well, so that losing the database undoes nothing. Each is given what the other has. */
export function addForgotten(context: Context, digests: string[]): void {
  const { db, paths } = context;
  const read = (): string[] => readTextIfPresent(paths.forgotten)?.match(/\w+/g) ?? [];
  if (digests.length === 0 && read().length === store.countForgotten(db)) return;
  db.transaction(() => {
    store.addForgotten(db, [...read(), ...digests]);
    saveForgotten(context);
  });
}

/** False when none of them was there. */
export function removeForgotten(context: Context, digests: string[]): boolean {
  addForgotten(context, []);
  return context.db.transaction(() => {
    const wasThere = store.removeForgotten(context.db, digests);
    if (wasThere) saveForgotten(context);
    return wasThere;
  });
}

function saveForgotten({ db, paths, dryRun }: Context): void {
  if (!dryRun) writePrivate(paths.forgotten, [...store.forgottenDigests(db), ''].join('\n'));
}

/** By these a folder is known again: as a new worktree or clone, or on another machine. */
export function folderMarks(root: string, git: StoredFolder['git']): string[] {
  const name = nameFromPath(git?.main ?? root);
  return [...placeMarks(root, git), ...(isTellingName(name) ? [digest(`name ${name.toLowerCase()}`)] : [])];
}

export function placeMarks(root: string, git: StoredFolder['git']): string[] {
  const names = [root, git?.main].flatMap((path) => (path ? portablePath(path) : []));
  return [...names, ...(git?.remote ? [git.remote] : [])].map((name) => digest(`folder ${name}`));
}
