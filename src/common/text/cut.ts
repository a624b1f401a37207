/** At most `limit` UTF-16 units, ending in `…` when cut, and never half a character. */
export function cut(text: string, limit: number): string {
  if (text.length <= limit) return text.toWellFormed();
  const kept = text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '');
  return `${kept.trimEnd().toWellFormed()}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s\s+|[^\S ]/g, ' ').trim();
}

/** `3 skills`, `1 skill`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // The first use of a locale takes 30 ms.
  return `${Number.isInteger(count) && count < 1000 ? count : count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
}
