import type { Command } from 'commander';
import { action } from '../action.js';

export function addEvaluateCommands(program: Command): void {
  program
    .command('duplicates')
    .description('rank look-alike pairs in a folder of skills; no model, no change')
    .argument('[dir]', 'a folder of skills (default: the library)')
    .addHelpText('after', '\nExamples:\n  harvest duplicates\n  harvest duplicates ~/.claude/skills --json')
    .action(action(async () => (await import('../evaluate/duplicates.js')).duplicates));

  program
    .command('bench')
    .description('run benchmark cases on a folder of skills; exits 1 on a regression')
    .option('--skills <dir>', 'a folder of skills (default: the library)')
    .option('--cases <dir>', 'a folder of JSON cases (default: cases/ in the state folder)')
    .option('--offline', 'use no model: route by words, and skip response cases')
    .option('--fresh', 'ask the model again, whatever is cached')
    .addHelpText(
      'after',
      '\nExamples:\n  harvest bench --offline\n  harvest bench --skills ./skills --cases ./benchmarks',
    )
    .action(action(async () => (await import('../evaluate/bench.js')).bench));

  program
    .command('route')
    .description('show which skill a prompt gets, and the runners-up; no model')
    .argument('<prompt...>', 'what someone would type')
    .option('--skills <dir>', 'a folder of skills (default: the library)')
    .option('--project <name>', "leave out the library's skills for other projects")
    .addHelpText(
      'after',
      '\nExamples:\n  harvest route "open a pull request"\n  harvest route "why is CI red?" --skills ~/.claude/skills',
    )
    .action(action(async () => (await import('../evaluate/route.js')).route));

  program
    .command('reflect')
    .description('review one conversation, and keep its failures as cases; alone, list the failures')
    .argument('[conversation]', 'its id or the start of it, its log file, or "last"')
    .option('--patch', 'try patches now, not tonight')
    .option('--fresh', 'review it again, although it has not changed')
    .addHelpText(
      'after',
      '\nExamples:\n  harvest reflect last\n  harvest reflect 3f9c2a --patch\n  harvest reflect 3f9c2a --dry-run\n  harvest reflect',
    )
    .action(action(async () => (await import('../evaluate/reflect.js')).reflect));
}
