import { readFileSync } from 'node:fs';
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { HarvestError, messageOf } from '../common/errors.js';
import { packageFile } from '../common/files.js';
import { DAY_MS, isoDate } from '../common/time.js';
import { addDaemonCommands } from './commands/daemon.js';
import { addEvaluateCommands } from './commands/evaluate.js';
import { addHarvestCommands } from './commands/harvest.js';
import { addLibraryCommands } from './commands/library.js';
import { addLoopCommands } from './commands/loop.js';
import { addProfileCommands } from './commands/profile.js';
import { addSetupCommands } from './commands/setup.js';
import { addSharingCommands } from './commands/sharing.js';
import { helpConfiguration } from './help.js';

const EXAMPLES = `
Examples:
  harvest --now --dry-run    exactly what tonight's run would send
  harvest help COMMAND       a command's options and examples`;

/** Runs one command line and gives its exit status. */
export async function main(argv: string[]): Promise<number> {
  try {
    await createProgram().parseAsync(argv);
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    if (argv.includes('--json')) process.stdout.write(`${JSON.stringify({ error: causeOf(error) })}\n`);
    // Commander has printed its own message.
    if (error instanceof CommanderError) return 2;
    const isExpected = error instanceof HarvestError || (error instanceof Error && 'code' in error);
    process.stderr.write(`harvest: ${isExpected || !(error instanceof Error) ? messageOf(error) : error.stack}\n`);
    return error instanceof HarvestError ? error.exitCode : 1;
  }
}

export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
  const program = new Command('harvest')
    .description(`${description}.`)
    .version(version)
    .option('--logs <path>', 'read only this file or folder of logs (repeatable)', collect)
    .option('--library <dir>', 'use this library in place of ~/.claude/skills/auto')
    .option('--as-of <date>', "set today's date and hide every later event", parseAsOf)
    .option('--dry-run', 'show what would happen, and change nothing')
    .option('--json', 'print one JSON value on stdout')
    .configureHelp(helpConfiguration)
    .showHelpAfterError('(harvest --help lists the commands and options)')
    .addHelpText('after', EXAMPLES)
    .exitOverride();
  addHarvestCommands(program);
  addLibraryCommands(program);
  addSetupCommands(program);
  addDaemonCommands(program);
  addEvaluateCommands(program);
  addProfileCommands(program);
  addSharingCommands(program);
  addLoopCommands(program);
  program.helpCommand(true);
  return program;
}

function causeOf(error: unknown): string {
  if (!(error instanceof CommanderError)) return messageOf(error);
  return error.code === 'commander.help' ? 'A subcommand is missing.' : error.message.replace(/^error: /, '');
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A bare date includes the whole of that day, in UTC. */
function parseAsOf(text: string): number {
  const [, year, month = '', day = '', time] =
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](\d.+))?$/i.exec(text.trim()) ?? [];
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const start = Date.parse(date);
  const at = time ? Date.parse(`${date}T${time}`) : start + DAY_MS - 1;
  if (!year || Number.isNaN(at) || isoDate(start) !== date) {
    throw new InvalidArgumentError('Give the year first, as 2026-03-01 or 2026-03-01T14:30Z.');
  }
  return at;
}
