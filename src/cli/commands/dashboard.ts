import { type Command, InvalidArgumentError, Option } from 'commander';
import { action } from '../action.js';

const EXAMPLES = `
Examples:
  harvest dashboard                     serve it on a free port of this machine
  harvest dashboard --port 4178
  harvest dashboard --out skills.html   one file that works offline
  harvest dashboard --json              the figures alone`;

export function addDashboardCommand(program: Command): void {
  program
    .command('dashboard')
    .description('show on one page whether the lessons help')
    .option('--out <file>', 'write the page as one HTML file, and serve nothing')
    .addOption(new Option('--port <number>', 'serve on this port').argParser(parsePort).conflicts('out'))
    .addHelpText('after', EXAMPLES)
    .action(action(async () => (await import('../insight/dashboard.js')).dashboard));
}

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}
