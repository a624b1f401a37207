/** No terminal is narrower, so a line and the next word that fit in this were parted by the command itself. */
const NARROWEST = 40;
/** The screen keeps a margin, and its width is only estimated. */
const MARGIN = 8;
const INDENT = 6;
const BREAKS = /\\$|<<-? ?['"]?\w+['"]?$/;
/** No command ends in the first, or begins with the second. */
const [OPEN_END, OPEN_START] = [/ (?:&&|\|\|?)$/, /^(?:--?\w|&& |\|\|? |\d?>)/];

/**
 * Joins a call's lines as they were before the screen wrapped them. It wraps at a space, and inside a word only if the
 * word is longer than a line. `width` is that of the widest other line.
 */
export function unwrap(shown: string, width: number, hasSpaces: boolean): { text: string; isCertain: boolean } {
  const lines = shown.split('\n');
  const widest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  let text = lines[0] ?? '';
  let isCertain = true;
  let isScript = false;
  for (const [index, line] of lines.slice(1).entries()) {
    const before = lines[index] ?? '';
    const [next, word] = [line.trimStart(), /\S*/.exec(line.trimStart())?.[0] ?? ''];
    const unbroken = before.length + 1 + word.length;
    const lastWord = before.slice(Math.max(before.lastIndexOf(' '), index === 0 ? before.indexOf('(') : -1) + 1);
    const isFull = before.length >= Math.max(widest, width - MARGIN, NARROWEST) - 1;
    if (!hasSpaces) text += next;
    else if (BREAKS.test(before) || unbroken < Math.max(widest, NARROWEST)) {
      text += `\n${line.replace(/^ {1,6}/, '')}`;
      isScript ||= !before.endsWith('\\');
    } else if (isFull && lastWord.length + word.length > before.length - INDENT) {
      text += next;
      isCertain = false;
    } else {
      text += ` ${next}`;
      const didNotFit = unbroken > width - MARGIN && width >= before.length - MARGIN;
      isCertain &&= !isScript && (didNotFit || OPEN_END.test(before) || OPEN_START.test(next));
    }
  }
  return { text, isCertain };
}
