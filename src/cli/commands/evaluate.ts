import { type Command, InvalidArgumentError, Option } from 'commander';
import { action } from '../action.js';
import { commandAdder } from '../help.js';

export function addEvaluateCommands(program: Command): void {
  const command = commandAdder(program);

  command(
    'replay',
    'learn from the first half of your logs and try it on the second; no model, no change',
    'replay',
    'replay --logs ~/.claude/projects/-home-dev-shop --json',
  ).action(action(async () => (await import('../insight/replay.js')).replay));

  command(
    'duplicates',
    'rank look-alike pairs in a folder of skills; no model, no change',
    'duplicates',
    'duplicates ~/.claude/skills --json',
  )
    .argument('[dir]', 'a folder of skills (default: the library)')
    .action(action(async () => (await import('../evaluate/duplicates.js')).duplicates));

  command(
    'bench',
    'run benchmark cases on a folder of skills; exits 1 on a regression',
    'bench --offline',
    'bench --skills ./skills --cases ./benchmarks',
  )
    .option('--skills <dir>', 'a folder of skills (default: the library)')
    .option('--cases <dir>', 'a folder of JSON cases (default: cases/ in the state folder)')
    .option('--offline', 'use no model: route by words, and skip response cases')
    .option('--fresh', 'ask the model again, whatever is cached')
    .action(action(async () => (await import('../evaluate/bench.js')).bench));

  command(
    'route',
    'show which skill a prompt gets, and the runners-up; no model',
    'route "open a pull request"',
    'route "why is CI red?" --skills ~/.claude/skills',
  )
    .argument('<prompt...>', 'what someone would type')
    .option('--skills <dir>', 'a folder of skills (default: the library)')
    .option('--project <name>', "leave out the library's skills for other projects")
    .action(action(async () => (await import('../evaluate/route.js')).route));

  command(
    'reflect',
    'review one conversation, and keep its failures as cases; alone, list the failures',
    'reflect last',
    'reflect 3f9c2a --patch',
    'reflect 3f9c2a --dry-run',
    'reflect',
  )
    .argument('[conversation]', 'its id or the start of it, its log file, or "last"')
    .option('--patch', 'try patches now, not tonight')
    .option('--fresh', 'review it again, although it has not changed')
    .action(action(async () => (await import('../evaluate/reflect.js')).reflect));

  command(
    'dashboard',
    'show on one page whether the lessons help',
    'dashboard                     serve it on a free port of this machine',
    'dashboard --port 4178',
    'dashboard --out skills.html   one file that works offline',
    'dashboard --json              the figures alone',
  )
    .option('--out <file>', 'write the page as one HTML file, and serve nothing')
    .addOption(new Option('--port <number>', 'serve on this port').argParser(parsePort).conflicts('out'))
    .action(action(async () => (await import('../insight/dashboard.js')).dashboard));
}

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}
