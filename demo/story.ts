import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { DAY_MS, isoDate } from '../src/common/time.js';
import { firstMonth, laterMonths, SHOP, START } from './conversations.js';

export const LAST_DAY = 125;

const CLI = resolve(import.meta.dirname, '../dist/cli.js');
const MISTAKE = 'npx playwright test';
const CONFIG = 'writer: offline\nlibrary:\n  archiveDir: ../.archive\n';

/** Lives through four months in `folder`, from empty state, with the real commands. */
export async function playStory(folder: string, print: (text: string) => void): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  for (const name of ['home', 'state', 'tmp']) mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, 'state/config.yaml'), CONFIG);
  const conversations = [...firstMonth(), ...laterMonths()];
  print(`All ${conversations.length} conversations in this demo are made up, and no model is called.`);

  const harvest = async (day: number, command: string): Promise<string> => {
    const { args, ...options } = harvestIn(folder, day, command.split(' '));
    return (await execa(process.execPath, args, { ...options, stdin: 'ignore', all: true })).all;
  };
  let savedUntil = 0;
  const chapter = async (day: number, title: string, ...commands: string[]): Promise<void> => {
    print(`\n== ${dateOf(day)}: ${title}`);
    const due = conversations.filter(({ startedAt }) => startedAt > savedUntil && startedAt <= START + day * DAY_MS);
    for (const talk of due) talk.save(join(folder, 'home/.claude/projects'));
    savedUntil = START + day * DAY_MS;
    for (const command of commands) print(`\n$ harvest ${command}\n${await harvest(day, command)}`);
  };
  await chapter(27, 'a month of work on two projects', 'scan', '--now', 'accept --all');
  const example = 'skills-auto/bookshop-lessons/SKILL.md';
  print(`\n$ cat ${join(folder, example)}\n${readFileSync(join(folder, example), 'utf8').trimEnd()}`);
  print(`\nThe next day the agent tries ${MISTAKE} again. The hook answers:\n\n${await tryMistake(folder)}`);
  await chapter(62, 'the stocktake is over, so its skill goes unused', 'curate');
  await chapter(104, "the supplier's prices now come by a feed", '--now', 'accept --all');
  const edited = join(folder, 'skills-auto/sync-distributor-feed/SKILL.md');
  writeFileSync(edited, withOldWay(readFileSync(edited, 'utf8')));
  print(`\nYou edit ${edited}, so that it covers the old way too.`);
  await chapter(LAST_DAY, 'the weekly curation', 'curate', 'list');
  await chapter(LAST_DAY, 'did the repeats stop?');
  const status = await harvest(LAST_DAY, 'status');
  print(`\n$ harvest status | grep -A1 Repeats\n${/^Repeats.*\n.*/m.exec(status)?.[0] ?? ''}`);
}

/** How node starts `harvest` on a day of the story. With no PATH and a home of its own, it sees only `folder`. */
export function harvestIn(
  folder: string,
  day: number,
  command: string[],
): { args: string[]; env: NodeJS.ProcessEnv; extendEnv: false } {
  // Only the default library is linked into projects, and the made-up ones might exist on this machine.
  const library = join(folder, 'skills-auto');
  return {
    args: [CLI, '--library', library, '--as-of', dateOf(day), ...command],
    env: {
      HOME: join(folder, 'home'),
      HARVEST_HOME: join(folder, 'state'),
      PATH: join(folder, 'bin'),
      TMPDIR: join(folder, 'tmp'),
      TZ: 'UTC',
    },
    extendEnv: false,
  };
}

/** Runs the library's own hook, as Claude Code would before the command. */
async function tryMistake(folder: string): Promise<string> {
  const library = join(folder, 'skills-auto');
  const { hooks } = JSON.parse(readFileSync(join(library, 'hooks/hooks.json'), 'utf8'));
  const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: MISTAKE } };
  const { stdout } = await execa('/bin/sh', ['-c', hooks.PreToolUse[0].hooks[0].command], {
    input: JSON.stringify({ session_id: 'next-day', cwd: SHOP, ...call }),
    env: { HOME: join(folder, 'home'), PATH: '/usr/bin:/bin', CLAUDE_PLUGIN_ROOT: library },
    extendEnv: false,
  });
  return JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason;
}

/** The novelty gate keeps duplicates out, so it takes a person's edit to make one. */
function withOldWay(skill: string): string {
  const description = 'Import the supplier prices in bookshop. Use when asked to import the supplier prices';
  const fallback =
    'If the feed is down, import the supplier prices from a file: `./scripts/read-prices.sh <path>`, then ' +
    '`pnpm prices:apply --currency EUR`.';
  return skill
    .replace(/^description: .*$/m, `description: ${description} or to sync the distributor feed.`)
    .replace(/^# .*$/m, '# Import the supplier prices')
    .replace('None seen.', fallback);
}

function dateOf(day: number): string {
  return isoDate(START + day * DAY_MS);
}
