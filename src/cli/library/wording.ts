import type { Context } from '../../store/context.js';

/** Lines that tell what was done, with a last one when it was not done after all. */
export function closed({ dryRun }: Context, lines: string[]): string {
  return [...lines, ...(dryRun ? ['Dry run: that is what would happen. Nothing was changed.'] : [])].join('\n');
}

/** An escape sequence in a skill could hide a line from the person who is to judge it. */
export function printable(line: string): string {
  return line.replace(/[^\P{Cc}\t]/gu, '\ufffd');
}
