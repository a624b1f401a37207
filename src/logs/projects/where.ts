import { posix } from 'node:path';
import { memoised } from '../../common/collections.js';
import type { LogEvent } from '../../common/events.js';
import { type Checkout, findCheckout } from '../../common/git.js';
import type { RawConversation, RawEvent } from '../reader.js';
import { cleanerFor, sanitise } from '../sanitise.js';
import { isHome } from '../short-paths.js';
import { comparablePath, guessRepository, isWithin, pathFrom, plainPath } from './naming.js';

/** What is left of an event after `sanitise`, with what the intake needs of the raw one. */
export interface Sanitised extends Pick<RawEvent, 'position' | 'cwd' | 'at'> {
  event: LogEvent | undefined;
  /** The top of the working tree that it happened in. Its paths are relative to this. */
  root: string;
  /** A long command as it ran, or a read as a command. It is looked through for excluded folders, and never stored. */
  uncut?: string;
}

const LEADING_CD = /^\s*(?:cd|pushd|set-location)\s+(?:"([^"]+)"|'([^']+)'|((?:\\ |[^\s;&|"'])+))\s*(?:&&|;|\n)\s*/i;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))(?:\/|$)|\/appdata\/local\/temp(?:\/|$)/i;
const LONG_COMMAND = 100;

/** Finds the folder that each event happened in. */
export class EventPlacer {
  readonly #home: string;
  readonly #wantsUncut: boolean;
  readonly #checkoutOf: (folder: string) => Checkout | undefined;
  readonly #guess = memoised(guessRepository);

  constructor(home: string, wantsUncut: boolean) {
    this.#home = home;
    this.#wantsUncut = wantsUncut;
    this.#checkoutOf = memoised((folder: string) => findCheckout(folder, home));
  }

  /** For one file's events, in the order that its reader gives them. */
  forFile(): (conversation: RawConversation, raw: RawEvent) => Sanitised {
    const visited = new Map<string, string[]>();
    const cleanerOf = memoised((root: string) => cleanerFor(root, this.#home));
    return (conversation, given) => {
      const start = this.#checkoutOf(conversation.folder)?.root ?? conversation.folder;
      // The folders that it has been in, the latest first.
      const roots = visited.get(conversation.id) ?? [];
      const known = start ? [...roots, start] : [];
      const isLocated = start !== '' && !conversation.rendered;
      const [root, raw] = isLocated ? this.#locate(given, known, roots[0]) : [start, given];
      if (root && root !== roots[0]) visited.set(conversation.id, [root, ...roots.filter((one) => one !== root)]);
      const { position, at, cwd } = raw;
      const isAtRoot = cwd !== undefined && cwd !== root && comparablePath(cwd) === comparablePath(root);
      const event = sanitise(isAtRoot ? { ...raw, cwd: root } : raw, cleanerOf(root));
      return { event, root, position, at, cwd: given.cwd, uncut: this.#wantsUncut ? uncutOf(given) : undefined };
    };
  }

  /** Whether two folders that one conversation was in are of one project. */
  isSameProject(a: string, b: string): boolean {
    if (a === b) return true;
    const [first, second] = [this.#checkoutOf(a), this.#checkoutOf(b)];
    if (first && second) return first.main === second.main || Boolean(first.remote && first.remote === second.remote);
    const [one, other] = [this.#guess(first?.main ?? a), this.#guess(second?.main ?? b)];
    if ((one.isManaged || other.isManaged) && one.name === other.name) return true;
    const holds = (outer: string, inner: string, isRepository: boolean): boolean =>
      !isRepository && !isHome(outer, this.#home) && !isWithin(this.#home, outer) && isWithin(inner, outer);
    return (
      comparablePath(one.folder) === comparablePath(other.folder) ||
      holds(one.folder, other.folder, Boolean(second)) ||
      holds(other.folder, one.folder, Boolean(first))
    );
  }

  #locate(raw: RawEvent, known: string[], last: string | undefined): [root: string, raw: RawEvent] {
    // The agent's closing words are about the work before them, wherever its shell has got to.
    if (raw.kind === 'reply' && last) return [last, raw];
    const cwd = raw.cwd ?? known.at(-1) ?? '';
    const root = this.#rootOf(cwd, known);
    const cd = raw.kind === 'command' ? LEADING_CD.exec(raw.command) : null;
    const named = raw.kind === 'edit' ? raw.path : (cd?.[1] ?? cd?.[2] ?? cd?.[3]?.replaceAll('\\ ', ' '));
    if (!named) return [root, raw];
    const path = pathFrom(cwd, named, this.#home);
    const folder = cd ? path : posix.dirname(path);
    // A call may name any folder, such as /tmp or ~/.config. It is another project's only when that is known.
    const other =
      this.#checkoutOf(folder)?.root ?? known.find((one) => isWithin(folder, one) && !isHome(one, this.#home));
    if (!other || this.isSameProject(root, other)) return [root, raw];
    if (raw.kind === 'command') return [other, { ...raw, cwd: folder, command: raw.command.slice(cd?.[0].length) }];
    return [other, raw.kind === 'edit' ? { ...raw, path } : raw];
  }

  #rootOf(cwd: string, known: string[]): string {
    const [last = cwd] = known;
    if (cwd === last) return cwd;
    const checkout = this.#checkoutOf(cwd);
    if (checkout) return checkout.root;
    const isScratch = TEMPORARY.test(comparablePath(cwd)) && !TEMPORARY.test(comparablePath(last));
    return known.find((one) => this.isSameProject(one, cwd)) ?? (isScratch || isWithin(last, cwd) ? last : cwd);
  }
}

function uncutOf(raw: RawEvent): string | undefined {
  if (raw.kind === 'read') return `cat ${JSON.stringify(plainPath(raw.path))}`;
  return raw.kind === 'command' && raw.command.length > LONG_COMMAND ? raw.command : undefined;
}
