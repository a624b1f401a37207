import type { Command } from 'commander';
import { action } from '../action.js';

export function addInsightCommands(program: Command): void {
  program
    .command('replay')
    .description('learn from the first half of your logs and try it on the second; no model, no change')
    .addHelpText(
      'after',
      '\nExamples:\n  harvest replay\n  harvest replay --logs ~/.claude/projects/-home-dev-shop --json',
    )
    .action(action(async () => (await import('../insight/replay.js')).replay));
}
