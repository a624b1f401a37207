import type { Context } from '../../store/context.js';

/** Lines that tell what was done, with a last one when it was not done after all. */
export function closed({ dryRun }: Context, lines: string[]): string {
  return [...lines, ...(dryRun ? ['Dry run: that is what would happen. Nothing was changed.'] : [])].join('\n');
}
