import type { Sighting } from '../../common/lesson.js';
import { digest } from '../../common/text/hash.js';

/** Something that counting found to recur. Whether it is worth a lesson is another matter. */
export interface Counted {
  /** The same on every night and machine. It holds no text of the logs. */
  key: string;
  /** One for each episode, oldest first. */
  sightings: Sighting[];
  conversations: number;
}

export function counting(name: string, all: Sighting[]): Counted {
  const sightings = [...new Map(all.toReversed().map((one) => [one.episode, one])).values()].sort(
    (a, b) => a.at - b.at,
  );
  const conversations = new Set(sightings.map(({ conversation }) => conversation)).size;
  return { key: digest(name, 10), sightings, conversations };
}

export function commonestFirst<Signal extends Counted>(signals: Signal[]): Signal[] {
  return signals.toSorted((a, b) => b.conversations - a.conversations);
}
