import { type Marker, markerOf } from './roles.js';
import { type ToolLabel, toolLabelOf } from './tool-labels.js';

export type TextBlock = { raw: string } & (
  | { kind: 'line' }
  | { kind: 'marker'; marker: Marker }
  | { kind: 'tool'; label: ToolLabel }
  | { kind: 'fence'; language: string; body: string[]; closed: boolean }
);

export type Fence = Extract<TextBlock, { kind: 'fence' }>;

const FENCE = /^([ \t]{0,12})(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/;
const MAX_SPAN_LINES = 400;

/**
 * Cuts a log into blocks, so that nothing inside a fence or a command is taken for a speaker. Logs are seldom valid
 * Markdown (fences nest or never close, code spans hold blank lines), which is why no Markdown parser does this.
 */
export function blocksOf(lines: string[]): TextBlock[] {
  const blocks: TextBlock[] = [];
  let closersAhead = true;
  let isWrapped = false;
  for (let index = 0; index < lines.length; index++) {
    const raw = lines[index] ?? '';
    // OpenCode's early exports wrap a whole call, its own fences included, in one more fence.
    const opensWrapper: boolean = raw === '```' && /^Tool: \w+$/.test(lines[index + 1] ?? '');
    if (opensWrapper || (isWrapped && raw === '```' && !lines[index - 1]?.endsWith(':**'))) {
      isWrapped = opensWrapper;
      continue;
    }
    const opening = FENCE.exec(raw);
    if (opening) {
      const { end, closed, searchedAll } = fenceEnd(lines, index, closersAhead);
      closersAhead &&= !searchedAll;
      const indent = new RegExp(`^[ \\t]{0,${opening[1]?.length}}`);
      const body = lines.slice(index + 1, closed ? end - 1 : end).map((line) => line.replace(indent, ''));
      const whole = lines.slice(index, end).join('\n');
      blocks.push({ kind: 'fence', raw: whole, language: languageOf(opening), body, closed });
      index = end - 1;
      continue;
    }
    const label = toolLabelOf(raw);
    if (label) {
      const more = label.openSpan ? restOfSpan(lines, index) : [];
      const whole = [raw, ...more].join('\n');
      blocks.push({ kind: 'tool', raw: whole, label: toolLabelOf(whole) ?? label });
      index += more.length;
      continue;
    }
    const marker = markerOf(raw);
    blocks.push(marker ? { kind: 'marker', raw, marker } : { kind: 'line', raw });
  }
  return blocks;
}

function languageOf(opening: RegExpExecArray): string {
  return /[\w-]+/.exec(opening[3] ?? '')?.[0].toLowerCase() ?? '';
}

/** A fence that was never closed ends at the next speaker. It shows by another fence opening after that speaker. */
function fenceEnd(
  lines: string[],
  start: number,
  closersAhead: boolean,
): { end: number; closed: boolean; searchedAll?: boolean } {
  const opening = FENCE.exec(lines[start] ?? '') as RegExpExecArray;
  const [, indent = '', marks = ''] = opening;
  const quotesMarkdown = /^(?:md|markdown)$/.test(languageOf(opening));
  let speaker: number | undefined;
  let depth = 0;
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const fence = FENCE.exec(line);
    if (!fence?.[2]?.startsWith(marks) || (fence[1]?.length ?? 0) > indent.length + 3) {
      if (speaker === undefined && lines[index - 1] === '' && markerOf(line)) speaker = index;
      if (speaker !== undefined && !closersAhead) return { end: speaker, closed: false };
    } else if (!fence[3]?.trim()) {
      if (depth-- === 0) return { end: index + 1, closed: true };
    } else if (speaker !== undefined && !quotesMarkdown) return { end: speaker, closed: false };
    else depth++;
  }
  return { end: speaker ?? lines.length, closed: false, searchedAll: true };
}

/** The further lines of a command in backticks, such as a commit message. */
function restOfSpan(lines: string[], start: number): string[] {
  for (let index = start + 1; index < Math.min(lines.length, start + MAX_SPAN_LINES); index++) {
    const line = lines[index] ?? '';
    if (toolLabelOf(line)) break;
    const closes = line.endsWith('`') && line.split('`').length % 2 === 0 && !FENCE.test(line);
    if (closes) return lines.slice(start + 1, index + 1);
  }
  return [];
}
