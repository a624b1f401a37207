import { compareText, sum, uniqueBy } from '../../common/collections.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { DAY_MS } from '../../common/time.js';
import type { Occurrence, Pattern } from './types.js';

const TITLE = 200;
const HALF_LIFE_MS = 90 * DAY_MS;

// Every candidate is compared with every other, and a list of occurrences is never changed in place.
const episodeSets = new WeakMap<Occurrence[], Set<string>>();

/** A pattern before it is ranked. `saves` is what a skill would save each time, in about a step of the agent's. */
export type Found = Omit<Pattern, 'worth'> & {
  saves: number;
  /** The commands or files that it is built around, by which other findings of the same thing are known. */
  keys: string[];
  /** Set when nothing in it is particular to the project; equal for the same thing in another project. */
  portableAs?: string;
};

type Required = 'kind' | 'title' | 'steps' | 'occurrences' | 'saves';

export function found(parts: Pick<Found, Required> & Partial<Found>): Found {
  const occurrences = inOrder(parts.occurrences);
  const defaults = { commands: [], files: [], phrases: [], keys: [], foundBy: 'counting' as const };
  const project = occurrences[0]?.project || null;
  return { ...defaults, project, ...parts, title: cut(oneLine(parts.title), TITLE), occurrences };
}

/** Oldest first, one per episode; where an episode has several, the one given first. */
export function inOrder(occurrences: Occurrence[]): Occurrence[] {
  return uniqueBy(occurrences, ({ episode }) => episode).sort(
    (a, b) => a.at - b.at || compareText(a.episode, b.episode),
  );
}

export function countConversations(occurrences: Occurrence[]): number {
  return new Set(occurrences.map(({ conversation }) => conversation)).size;
}

/** The share of `a`'s episodes that are `b`'s too. */
export function episodeShare(a: Occurrence[], b: Occurrence[]): number {
  const episodes = episodeSets.get(b) ?? new Set(b.map(({ episode }) => episode));
  episodeSets.set(b, episodes);
  return a.filter(({ episode }) => episodes.has(episode)).length / Math.max(1, a.length);
}

/** Conversations count, not bursts within one. Age lowers rank only, and is measured from the project's newest episode. */
export function worthOf({ occurrences, saves }: Found, newestIn: (project: string) => number): number {
  const weights = uniqueBy(occurrences.toReversed(), ({ conversation }) => conversation).map(
    ({ at, project }) => 0.25 + 0.75 * 0.5 ** (Math.max(0, newestIn(project) - at) / HALF_LIFE_MS),
  );
  return Math.round(10 * saves * sum(weights)) / 10;
}

/** Inline code that survives backticks inside it. */
export function code(text: string): string {
  return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
}

export function listed(items: string[], last = 'and'): string {
  return items.length < 2 ? (items[0] ?? '') : `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}`;
}
