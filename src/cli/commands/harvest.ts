import { type Command, Option } from 'commander';
import { action } from '../action.js';
import { commandAdder } from '../help.js';

export function addHarvestCommands(program: Command): void {
  const command = commandAdder(program);

  const now = action(async () => (await import('../harvest/now.js')).now);
  program
    .option('--now', 'do the nightly run at once: read, learn, write, publish')
    .addOption(new Option('--writer <writer>', 'who writes, for --now and draft').choices(['claude', 'offline']))
    .usage('--now [options] | <command> [options]')
    // With an action of its own, the program would take an unknown command for an argument.
    .argument('[words...]')
    .hook('preSubcommand', () => {
      if (program.opts().now) program.error('error: --now is a command of its own; give it without another');
    })
    .action(function (this: Command): Promise<void> {
      if (this.args.length > 0) unknownCommand(this);
      if (this.opts().now) return now.call(this);
      if (Object.keys(this.opts()).length > 0) this.error('error: give a command, or --now for the nightly run');
      return this.help();
    });

  command(
    'scan',
    'rank what repeats; no model, no change to the library',
    'scan                     what repeats in your logs',
    'scan --all               every candidate, however rare or ordinary',
    'scan --logs ./exports    these logs only',
  )
    .option('--all', 'list every candidate')
    .option('--project <name|folder>', 'only the candidates of this project')
    .action(action(async () => (await import('../harvest/scan.js')).scan));

  command(
    'why <name|id>',
    'the evidence and history of a skill or lesson',
    'why open-pr        a skill: its evidence, gates, history and uses',
    'why ID             a lesson from harvest lessons, or a candidate from harvest scan',
  ).action(action(async () => (await import('../harvest/why.js')).why));

  command(
    'draft <id>',
    'write a skill for a candidate, even one that is not ready',
    'draft ID                      write a candidate from harvest scan, ready or not',
    'draft ID --writer offline     the same with no model',
    'draft ID --dry-run            exactly what would be sent',
  ).action(action(async () => (await import('../harvest/now.js')).draft));
}

/** Commander's own message, with its suggestion of a similar name. It is missing from the typings. */
function unknownCommand(program: Command): never {
  return (program as Command & { unknownCommand(): never }).unknownCommand();
}
