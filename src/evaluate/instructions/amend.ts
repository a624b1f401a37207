import { code } from '../../learn/mine/pattern.js';
import { forbids } from '../../write/gates/passages.js';

/** A command that keeps failing, and the one that works in its place. Either may hold `<placeholders>`. */
export interface Swap {
  failing: string;
  working: string;
  error: string;
}

interface Line {
  text: string;
  isCode: boolean;
}

const FENCE = /^\s*(?:```|~~~)/;
const ORDERS =
  /\b(?:always|must|every|all|any|prefix\w*|prepend|wrap)\b|总是|總是|必须|必須|所有|必ず|항상|immer|toujours|siempre/i;
/** The command ends here, so it is not the start of a longer one such as `npm test:unit` or `npm test -w app`. */
const COMMAND_END = /^(?:\s*(?:$|[`#|;&)"'])|[.,:](?:\s|$)|\s+(?:before|after|to|when|and|then|first|for)\b)/;

/**
 * Instructions that no longer order the failing command; the same text if they never did. Every other byte stays.
 * With `onlyIn`, the order stays for other projects, and gets an exception for that one.
 */
export function amended(instructions: string, swap: Swap, onlyIn: string | null): string {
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
  const rule = lines.some((line) => isException(line, isWhole ? refused : failing))
    ? undefined
    : lines.find(
        (line) => (wrapper && ordersWrapper(line, wrapper)) || (!canReplace && !line.isCode && isOrdering(line)),
      );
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
  let isCode = false;
  return text.split(/(?<=\n)/).map((line) => {
    if (FENCE.test(line)) isCode = !isCode;
    return { text: line, isCode };
  });
}

function withoutSharedPlaceholders({ failing, working }: Swap): [string, string] {
  const bare = (command: string): string => command.replace(/(?: "?<[^>]*>"?)+$/, '');
  return bare(failing) === failing ? [failing, working] : [bare(failing), bare(working)];
}

/** `sudo` for `sudo make` and `make`. */
function wrapperOf(failing: string, working: string): string | undefined {
  return failing.endsWith(` ${working}`) ? failing.slice(0, -working.length - 1) : undefined;
}

/** Where the line gives the whole command as something to run. */
function placesIn({ text }: Line, command: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(command); at >= 0; at = text.indexOf(command, at + 1)) {
    const before = text.slice(0, at);
    const starts = /(?:^\ufeff?\s*(?:[-*$>] +)?|[`"'(:|&;] *|\b(?:run|use|with) )$/i.test(before.slice(-200));
    if (starts && COMMAND_END.test(text.slice(at + command.length)) && !forbids(before.replace(/`$/, '')))
      places.push(at);
  }
  return places;
}

function replaced(line: Line, failing: string, working: string): string {
  return placesIn(line, failing).reduceRight(
    (text, at) => text.slice(0, at) + working + text.slice(at + failing.length),
    line.text,
  );
}

function ordersWrapper({ text, isCode }: Line, wrapper: string): boolean {
  // Out of backticks it may be an ordinary word, unless the line speaks of commands.
  const words = ` ${text.replace(/[`*"'.,:\s]/g, ' ')} `;
  const at = /\b(?:commands?|prefix)/i.test(text) ? words.indexOf(` ${wrapper} `) : text.indexOf(code(wrapper));
  return (
    !isCode &&
    at >= 0 &&
    !/^\s*#/.test(text) &&
    ORDERS.test(text) &&
    !/\b(?:never|not|don['’]t)\b/i.test(text.slice(0, at))
  );
}

/** In our words or the person's own. */
function isException({ text }: Line, command: string): boolean {
  return text.includes(command) && /\b(?:except\w*|never|not|don['’]t|fails?)\b/i.test(text);
}
