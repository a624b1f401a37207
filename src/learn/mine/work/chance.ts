/** An upper bound on the chance of `hits` or more in `tries` (Chernoff). */
export function chanceOf(hits: number, tries: number, rate: number): number {
  const seen = Math.min(1, hits / tries);
  if (seen <= rate) return 1;
  const missed = seen === 1 ? 0 : (1 - seen) * Math.log((1 - seen) / (1 - rate));
  return Math.exp(-tries * (seen * Math.log(seen / rate) + missed));
}
