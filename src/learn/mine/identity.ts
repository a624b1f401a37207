import { addTo, tally } from '../../common/collections.js';
import { digest } from '../../common/text/hash.js';
import type { Pattern } from './types.js';

type Identified = Pattern & { id: string };

const MIN_OVERLAP = 0.5;

/** A recomputed pattern keeps the id of the earlier one whose occurrences it shares most. */
export function inheritIds(patterns: Pattern[], earlier: Identified[]): Identified[] {
  const holders = new Map<string, Identified[]>();
  for (const old of earlier) for (const mark of marksOf(old)) addTo(holders, mark, old);
  const matches = patterns
    .flatMap((pattern) =>
      tally(marksOf(pattern).flatMap((mark) => holders.get(mark) ?? [])).map(([old, shared]) => {
        const sizes = [pattern.occurrences.length, old.occurrences.length];
        const likeness =
          shared / Math.max(...sizes) + Number(old.title === pattern.title) + Number(old.kind === pattern.kind) / 10;
        return { pattern, old, likeness, overlap: shared / Math.min(...sizes) };
      }),
    )
    .filter(({ overlap }) => overlap >= MIN_OVERLAP)
    .sort((a, b) => b.likeness - a.likeness);

  const ids = new Map<Pattern, string>();
  const given = new Set<string>();
  for (const { pattern, old } of matches) {
    if (ids.has(pattern) || given.has(old.id)) continue;
    ids.set(pattern, old.id);
    given.add(old.id);
  }
  const used = new Set(earlier.map(({ id }) => id));
  return patterns.map((pattern) => ({ ...pattern, id: ids.get(pattern) ?? freshId(pattern, used) }));
}

/** Two pitfalls can share every episode, so they are told apart by their failures. */
function marksOf({ kind, foundBy, occurrences }: Pattern): string[] {
  return occurrences.map(({ episode, events }) => `${foundBy} ${kind === 'pitfall' ? `!${events[0]}` : episode}`);
}

function freshId({ kind, title, occurrences }: Pattern, used: Set<string>): string {
  let id = `${kind} ${title} ${occurrences[0]?.episode}`;
  do id = `c${digest(id, 7)}`;
  while (used.has(id));
  used.add(id);
  return id;
}
