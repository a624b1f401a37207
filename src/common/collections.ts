export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** Keeps the first item of each key. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].map((group) => group[0] as Item);
}

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

/** Each value with its count, commonest first; ties stay in the order first seen. */
export function tally<Item>(items: Iterable<Item>): [Item, number][] {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export function commonest<Item>(items: Iterable<Item>): Item | undefined {
  return tally(items)[0]?.[0];
}

export function sharedCount<Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): number {
  if (a.size > b.size) return sharedCount(b, a);
  let count = 0;
  for (const item of a) if (b.has(item)) count++;
  return count;
}

/** Computes each answer once. With a `WeakMap` for `answers`, one is kept only for as long as its key. */
export function memoised<Key, Value>(
  compute: (key: Key) => Value,
  answers: {
    has(key: Key): boolean;
    get(key: Key): Value | undefined;
    set(key: Key, value: Value): unknown;
  } = new Map(),
): (key: Key) => Value {
  return (key: Key): Value => {
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key) as Value;
  };
}

/** Orders text the same way in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The first items whose sizes add up to no more than `room`. */
export function takeWithin<Item>(items: Item[], room: number, sizeOf: (item: Item) => number): Item[] {
  let left = room;
  const over = items.findIndex((item) => {
    left -= sizeOf(item);
    return left < 0;
  });
  return over < 0 ? items : items.slice(0, over);
}
