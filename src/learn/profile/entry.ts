import { oneLine } from '../../common/text/cut.js';
import { digest } from '../../common/text/hash.js';
import { DAY_MS } from '../../common/time.js';
import type { Context } from '../../store/context.js';
import type { Entry, Shaping } from '../../store/profile.js';

export const MAX_TEXT = 300;
export const MAX_EVIDENCE = 3;

/** Below this weight an entry is forgotten. */
const FLOOR = 0.1;
const HAND_SLOWER = 6;
const FIRST_WEIGHT = 0.6;
const WEIGHT_OF_REPEAT = 0.15;

export type Scales = Pick<Context, 'now' | 'settings'>;

const ids = new WeakMap<object, string>();

export function idOf(entry: Pick<Entry, 'section' | 'text' | 'project'>): string {
  const { section, text, project } = entry;
  const id =
    ids.get(entry) ??
    `p${digest(JSON.stringify([section, oneLine(text).normalize('NFKC').toLowerCase(), project]), 7)}`;
  ids.set(entry, id);
  return id;
}

/** From 1 down to 0. A private name never fades, since its fading would leak it. */
export function weightOf({ now, settings }: Scales, { section, source, confirmed, evidence }: Entry): number {
  if (section === 'private') return 1;
  const days = Math.max(0, Math.floor((now() - Date.parse(confirmed)) / DAY_MS));
  const halvings = days / settings.profile.halfLifeDays;
  if (source === 'hand') return 0.5 ** (halvings / HAND_SLOWER);
  const repeats = Math.min(MAX_EVIDENCE, Math.max(1, evidence.length)) - 1;
  return (FIRST_WEIGHT + WEIGHT_OF_REPEAT * repeats) * 0.5 ** halvings;
}

export function hasFaded(scales: Scales, entry: Entry): boolean {
  return weightOf(scales, entry) < FLOOR;
}

/** What the person added comes before all that was learned, however old it is. */
export function strongestFirst(scales: Scales, entries: Entry[]): Entry[] {
  const isHand = ({ source }: Entry): number => Number(source === 'hand');
  return entries.toSorted((a, b) => isHand(b) - isHand(a) || weightOf(scales, b) - weightOf(scales, a));
}

export function holdsIn(entry: Entry, project: string | null): boolean {
  return entry.project === undefined || entry.project === project;
}

/** What `harvest why` keeps of an entry. */
export function shapingOf(entry: Entry): Shaping {
  return { id: idOf(entry), section: entry.section, text: entry.text };
}

export function describe({ section, text }: Pick<Entry, 'section' | 'text'>): string {
  return `${section} "${text}"`;
}
