import type { LogEvent } from '../common/events.js';
import { digest } from '../common/text/hash.js';
import { findConversations } from '../store/conversations.js';
import type { Database } from '../store/database.js';
import { countForgotten, forgottenDigests, type StoredFolder } from '../store/forget.js';
import type { Placed } from './projects/choice.js';
import { isTellingName, nameFromPath, portablePath } from './projects/naming.js';
import { openingOf } from './twins.js';

/** What `harvest forget` has erased, known by digests alone. */
export class Forgotten {
  readonly #db: Database;
  #digests = new Set<string>();
  #folders = new WeakMap<object, boolean>();

  constructor(db: Database) {
    this.#db = db;
    this.refresh();
  }

  refresh(): void {
    if (countForgotten(this.#db) === this.#digests.size) return;
    this.#digests = forgottenDigests(this.#db);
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

/** By these a folder is known again: as a new worktree or clone, or on another machine. */
export function folderMarks(root: string, git: StoredFolder['git']): string[] {
  const name = nameFromPath(git?.main ?? root);
  return [...placeMarks(root, git), ...(isTellingName(name) ? [digest(`name ${name.toLowerCase()}`)] : [])];
}

export function placeMarks(root: string, git: StoredFolder['git']): string[] {
  const names = [root, git?.main].flatMap((path) => (path ? portablePath(path) : []));
  return [...names, ...(git?.remote ? [git.remote] : [])].map((name) => digest(`folder ${name}`));
}
