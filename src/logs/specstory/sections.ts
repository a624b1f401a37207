/** A turn, or a part of the agent's turn: one tool call, or the text between two. */
export interface SpeakerSection {
  byUser: boolean;
  /** The model, the time and whether a subagent speaks. */
  note: string;
  lines: string[];
}

/** Early Cursor files leave the agent's name empty. */
export const TURN = /^_\*\*(User|Agent|Assistant|)((?: [-(].{0,200})?)\*\*_\s*$/;

export const ENVELOPE = '<tool-use ';
const CURSOR_BLOCK = /^(?:```bash|<details>|<think>|Read file: )/;
const CALL_LINE = /^(?:Tool use: \*\*|Read file: )/;

/** `before` is the last section of the piece of the file that these lines follow. */
export function sectionsOf(lines: string[], before?: SpeakerSection): SpeakerSection[] {
  const sections: SpeakerSection[] = before ? [{ byUser: false, note: before.note, lines: [] }] : [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const current = sections.at(-1);
    const turn = TURN.exec(line);
    if (turn) sections.push({ byUser: turn[1] === 'User', note: turn[2] ?? '', lines: [] });
    else if (!current || (current.lines.length === 0 && /^(?:---)?\s*$/.test(line))) continue;
    else if (current.byUser) current.lines.push(line);
    else if (line.startsWith(ENVELOPE)) {
      const end = envelopeEnd(lines, index);
      sections.push({ ...current, lines: lines.slice(index, end) }, { ...current, lines: [] });
      index = end - 1;
    } else if (CALL_LINE.test(line) || startsBlock(lines, index, current)) sections.push({ ...current, lines: [line] });
    else current.lines.push(line);
  }
  return sections.filter((section) => section.lines.length > 0);
}

/** Cursor's files set each call off with rules. A rule between two pieces of text is part of the answer. */
function startsBlock(lines: string[], index: number, current: SpeakerSection): boolean {
  const isSetOff = lines[index - 1] === '' && lines[index - 2] === '---' && lines[index - 3] === '';
  return isSetOff && [lines[index], current.lines[0]].some((line) => CURSOR_BLOCK.test(line ?? ''));
}

/** A call's output may quote turns, so only an envelope that is never closed ends at one. */
function envelopeEnd(lines: string[], start: number): number {
  let turn: number | undefined;
  let index = start;
  do {
    const line = lines[index] ?? '';
    if (line.trimEnd().endsWith('</tool-use>')) return index + 1;
    if (TURN.test(line)) turn ??= index;
    index++;
  } while (index < lines.length && !lines[index]?.startsWith(ENVELOPE));
  return turn ?? index;
}
