import { type Command, Option } from 'commander';
import { packageFile } from '../../common/files.js';
import { action } from '../action.js';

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

  loop
    .command('check')
    .description('name the line of each mistake in a loop file, and draw its plan')
    .argument('<file>', 'the loop, in YAML')
    .addHelpText('after', '\nExamples:\n  harvest loop check fix.yaml')
    .action(action(async () => (await import('../loop/run.js')).check));

  loop
    .command('run')
    .description('run a loop in this folder; exits with 0 only if its goal is met')
    .argument('<file>', 'the loop, in YAML')
    .addOption(dataOption())
    .addHelpText('after', '\nExamples:\n  harvest loop run fix.yaml --json')
    .action(action(async () => (await import('../loop/run.js')).run));

  loop
    .command('resume')
    .description('go on with a run that was paused, interrupted or killed, without repeating finished phases')
    .argument('[run]', "its trail, or that folder's name (default: the latest unfinished run)")
    .addOption(dataOption())
    .option('--accept-changes', 'go on although the loop file was edited')
    .addHelpText('after', '\nExamples:\n  harvest loop resume --data accumulate')
    .action(action(async () => (await import('../loop/run.js')).resume));
}

function dataOption(): Option {
  return new Option('--data <choice>', 'the answer wherever the file says `data: ask`').choices([
    'overwrite',
    'accumulate',
  ]);
}
