import type { Command } from 'commander';
import { action } from '../action.js';

export function addProveCommands(program: Command): void {
  program
    .command('duplicates')
    .helpGroup('Checking skills:')
    .description('rank look-alike pairs in a folder of skills; no model, no change')
    .argument('[dir]', 'a folder of skills (default: the library)')
    .addHelpText('after', '\nExamples:\n  harvest duplicates\n  harvest duplicates ~/.claude/skills --json')
    .action(action(async () => (await import('../prove/duplicates.js')).duplicates));
}
