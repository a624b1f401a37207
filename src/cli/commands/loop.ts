import { type Command, Option } from 'commander';
import { packageFile } from '../../common/files.js';
import { action } from '../action.js';
import { commandAdder } from '../help.js';

export function addLoopCommands(program: Command): void {
  const loop = program
    .command('loop')
    .description('chain skills, prompts and commands into a run that is checked and bounded')
    .addHelpText(
      'after',
      `
Examples:
  harvest loop check fix.yaml    name each mistake, and draw the plan
  harvest loop run fix.yaml      run it in this folder
  harvest loop resume            go on after a pause, Ctrl-C or a crash

Loops to start from: ${packageFile('examples/loops')}
For help with writing one, type /auto:design-loop in Claude Code.`,
    );

  const subcommand = commandAdder(loop);

  subcommand('check', 'name the line of each mistake in a loop file, and draw its plan', 'loop check fix.yaml')
    .argument('<file>', 'the loop, in YAML')
    .action(action(async () => (await import('../loop/run.js')).check));

  subcommand('run', 'run a loop in this folder; exits with 0 only if its goal is met', 'loop run fix.yaml --json')
    .argument('<file>', 'the loop, in YAML')
    .addOption(dataOption())
    .action(action(async () => (await import('../loop/run.js')).run));

  subcommand(
    'resume',
    'go on with a run that was paused, interrupted or killed, without repeating finished phases',
    'loop resume --data accumulate',
  )
    .argument('[run]', "its trail, or that folder's name (default: the latest unfinished run)")
    .addOption(dataOption())
    .option('--accept-changes', 'go on although the loop file was edited')
    .action(action(async () => (await import('../loop/run.js')).resume));
}

function dataOption(): Option {
  return new Option('--data <choice>', 'the answer wherever the file says `data: ask`').choices([
    'overwrite',
    'accumulate',
  ]);
}
