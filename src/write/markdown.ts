import { cut, oneLine } from '../common/text/cut.js';

/** Stands in a section that has nothing yet. */
const NONE = 'None seen.';

/** Someone's words in quotation marks, with nothing in them that Markdown or a description would act on. */
export function quotation(text: string, limit: number): string {
  return `"${cut(plain(text).replaceAll('"', "'"), limit)}"`;
}

export function plain(text: string): string {
  return oneLine(text.replace(/[`<>]/g, ''));
}

export function sentence(text: string): string {
  const line = oneLine(text).replace(/^[a-z]+(?= |$)/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return /[.!?。！？]["”]?$/.test(line) ? line : `${line}.`;
}

/** Adds list items to the end of a section, and leaves every other line as it is. */
export function appendTo(body: string, section: string, items: string[], marker: 'numbers' | 'bullets'): string {
  const isHeading = (line: string): boolean => new RegExp(`^#{1,3} +${section}\\b`, 'i').test(line);
  const lines = body.trimEnd().split('\n');
  if (items.length === 0) return lines.some(isHeading) ? body : `${body}\n\n## ${section}\n\n${NONE}`;
  if (!lines.some(isHeading)) lines.push('', `## ${section}`);
  const start = lines.findIndex(isHeading) + 1;
  const next = lines.findIndex((line, index) => index >= start && /^## /.test(line));
  const end = next < 0 ? lines.length : next;
  const old = lines
    .slice(start, end)
    .filter((line) => line !== NONE)
    .join('\n')
    .trim();
  const count = old.match(/^\d+\. /gm)?.length ?? 0;
  const added = items.map((item, index) => `${marker === 'numbers' ? `${count + index + 1}.` : '-'} ${item}`);
  return [...lines.slice(0, start), '', ...(old ? [old] : []), ...added, '', ...lines.slice(end)].join('\n').trimEnd();
}
