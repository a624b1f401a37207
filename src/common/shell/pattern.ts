import { parseShell } from './parse.js';

/**
 * The trigger pattern for a command as it is typed, in which a star is only a star. A pattern is one simple command: of
 * several it is the last, and of a pipeline the first.
 */
export function patternFor(command: string): string | undefined {
  const { invocations, broken } = parseShell(command.replace(/^\s*\$ /, ''));
  const main = invocations.findLast(({ piped, nested, written }) => !piped && !nested && written.length > 0);
  if (broken || !main) return undefined;
  const literal = (word: string): string =>
    word === '$'
      ? '\\$'
      : word.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\.|\*/gs, (piece) =>
          piece.replace(/^\\\*$/, "'*'").replace(/^\*$/, '\\*'),
        );
  return [...main.env, ...main.written].map(literal).join(' ');
}
