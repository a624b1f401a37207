import { code, markedLines } from '../../common/markdown.js';

/** A command that keeps failing, and the one that works in its place. Either may hold `<placeholders>`. */
export interface CommandSwap {
  failing: string;
  working: string;
  error: string;
}

interface Line {
  text: string;
  isCode: boolean;
}

/** Structure cannot tell an order from a ban. */
const BAN = /\b(?:never|not|avoid|instead of|rather than)\b|n['’]t\b|不要|别|禁止/i;

/**
 * Instructions that no longer order the failing command; the same text if they never did. Every other byte stays.
 * With `onlyIn`, the order stays for other projects, and gets an exception for that one.
 */
export function amended(instructions: string, swap: CommandSwap, onlyIn: string | null): string {
  const lines = linesOf(instructions);
  const [failing, working] = withoutSharedPlaceholders(swap);
  const wrapper = wrapperOf(failing, working);
  const isOrdering = (line: Line): boolean =>
    placesIn(line, failing).length > 0 && placesIn(line, working).length === 0;
  const canReplace = onlyIn === null && !working.includes('<');
  const [program = ''] = working.split(' ');
  // When the wrapper refuses the program by name, it refuses every command of it.
  const isWhole = wrapper && swap.error.split(/[\s'"`:]+/).includes(program);
  const [refused, instead] = isWhole ? [`${wrapper} ${program}`, program] : [swap.failing, swap.working];
  const exception = ` Exception${onlyIn ? ` in ${onlyIn}` : ''}: ${code(refused)} fails, so run ${code(instead)}.`;
  const hasException = lines.some(({ text }) => text.includes(code(refused)) && text.includes(code(instead)));
  const prose = hasException ? [] : lines.filter(({ text, isCode }) => !isCode && !/^\s*#/.test(text));
  const rule = (wrapper && ruleAbout(wrapper, prose)) || prose.find((line) => !canReplace && isOrdering(line));
  return lines
    .map((line) => {
      const text = canReplace && isOrdering(line) ? replaced(line, failing, working) : line.text;
      if (line !== rule) return text;
      const end = text.trimEnd().replace(/ ?\|$/, '').length;
      return text.slice(0, end) + exception + text.slice(end);
    })
    .join('');
}

function linesOf(text: string): Line[] {
  return markedLines(text).map((line) => ({ text: line.text, isCode: line.fence !== undefined }));
}

function withoutSharedPlaceholders({ failing, working }: CommandSwap): [string, string] {
  const bare = (command: string): string => command.replace(/(?: "?<[^>]*>"?)+$/, '');
  return bare(failing) === failing ? [failing, working] : [bare(failing), bare(working)];
}

/** `sudo` for `sudo make` and `make`. */
function wrapperOf(failing: string, working: string): string | undefined {
  return failing.endsWith(` ${working}`) ? failing.slice(0, -working.length - 1) : undefined;
}

/** Where the line gives the whole command as something to run, and not the start of one such as `npm test -w app`. */
function placesIn({ text, isCode }: Line, command: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(command); at >= 0; at = text.indexOf(command, at + 1)) {
    const [before, after] = [text.slice(0, at), text.slice(at + command.length)];
    const isShell = isCode || before.split('`').length % 2 === 0;
    const isWhole = isShell
      ? /(?:^\s*(?:[$>] +)?|[`"'(|&;] *)$/.test(before.slice(-200)) && /^\s*(?:$|[`#|;&)"'])/.test(after)
      : !/[\w./-]$/.test(before) && !/^(?:[\w/-]|[.:]\w|\s+(?:-|\S*[/=]|\w+\.\w))/.test(after);
    if (isWhole && !isBanned(before)) places.push(at);
  }
  return places;
}

/** Looks back to the start of the clause. */
function isBanned(before: string): boolean {
  return BAN.test(before.split(/[.,;:!?](?:\s|$)|[。，；]/).at(-1) ?? '');
}

function replaced(line: Line, failing: string, working: string): string {
  return placesIn(line, failing).reduceRight(
    (text, at) => text.slice(0, at) + working + text.slice(at + failing.length),
    line.text,
  );
}

/** The line that names a wrapper as code, by itself: the first one in bold, or else the first. */
function ruleAbout(wrapper: string, prose: Line[]): Line | undefined {
  const naming = prose.filter(({ text }) => {
    const at = text.indexOf(code(wrapper));
    return at >= 0 && !isBanned(text.slice(0, at));
  });
  return naming.find(({ text }) => text.includes('**')) ?? naming[0];
}
