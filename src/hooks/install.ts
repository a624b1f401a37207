import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateFolder, packageFile, readTextIfPresent, writePrivate, writeWhole } from '../common/files.js';
import { hooksPaths } from '../common/paths.js';
import { isTaken, removeEmptyFolders } from '../library/disk.js';
import { hasSecondState } from '../library/machines.js';
import type { Context } from '../store/context.js';
import { type BriefingRow, briefingFiles } from './briefing.js';

const SHELL_TOOLS = 'Bash|PowerShell';

/** Always all of them: a synced library's `hooks/` must not depend on the machine or on its lessons. */
export const EVENTS: Record<string, { moment: string; matcher?: string }> = {
  SessionStart: { moment: 'start' },
  SubagentStart: { moment: 'start' },
  UserPromptSubmit: { moment: 'prompt' },
  PreToolUse: { moment: 'before', matcher: SHELL_TOOLS },
  PostToolUse: { moment: 'after', matcher: `${SHELL_TOOLS}|Read|Edit|MultiEdit|Write|NotebookEdit|NotebookRead` },
  PostToolUseFailure: { moment: 'after' },
  PostToolBatch: { moment: 'batch' },
};

const RUN = `sh "\${CLAUDE_PLUGIN_ROOT}/hooks/hook.sh"`;
const TIMEOUT_SECONDS = 5;
/** Version 0.1 wrote these. */
const RETIRED = ['common.awk', 'start.awk', 'hint.awk', 'paths'];

type Group = { matcher?: string; hooks?: { command?: string }[] };
type HooksFile = { hooks?: Record<string, Group[]> };

/** Puts the hooks into the library, and the briefing where they will find it. It writes only what differs. */
export function installHooks(context: Context, rows: BriefingRow[]): void {
  const { paths, reporter } = context;
  const own = hooksPaths(paths);
  makePrivateFolder(own.notes);
  for (const [suffix, text] of briefingFiles(rows)) {
    if (readTextIfPresent(own.briefing + suffix) !== text) writePrivate(own.briefing + suffix, text);
  }
  writeScripts(paths.library, reporter.say);
  const pointer = `${paths.library}\n${own.folder}\n${packageFile('package.json')}\n`;
  // Nobody's agent loads a scratch library.
  if (paths.replaces || readTextIfPresent(own.pointer) === pointer) return;
  if (!hasSecondState(context) || !pointsElsewhere(context)) writePrivate(own.pointer, pointer);
}

/** Makes any plugin folder run our hooks, and gives the files. Hooks that the person has added stay. */
export function writeScripts(plugin: string, warn: (message: string) => void): string[] {
  const files = scriptNames().map((name) => {
    const path = join(plugin, 'hooks', name);
    update(path, readFileSync(packageFile(`plugin/hooks/${name}`), 'utf8'));
    return path;
  });
  for (const name of RETIRED) rmSync(join(plugin, 'hooks', name), { force: true });
  return [...files, register(plugin, EVENTS, warn)];
}

/** Gives the files that it took away. */
export function removeHooks(context: Context): string[] {
  const { paths, dryRun, reporter } = context;
  const { pointer } = hooksPaths(paths);
  const scripts = [...scriptNames(), ...RETIRED].map((name) => join(paths.library, 'hooks', name));
  const files = [...scripts, pointer].filter(isTaken);
  if (dryRun || files.length === 0) return files;
  register(paths.library, {}, reporter.say);
  for (const file of files) rmSync(file);
  removeEmptyFolders(join(paths.library, 'hooks'), 1);
  removeEmptyFolders(dirname(pointer), 2);
  return files;
}

/** Another state folder on this machine briefs the library's hooks. */
function pointsElsewhere({ paths }: Context): boolean {
  const { pointer, folder } = hooksPaths(paths);
  const [, named] = readTextIfPresent(pointer)?.split('\n') ?? [];
  return named !== undefined && named !== folder && existsSync(named);
}

function scriptNames(): string[] {
  // The script that starts the others comes last, so it never meets a set that is half there.
  return [...readdirSync(packageFile('plugin/hooks')).filter((name) => name.endsWith('.awk')), 'hook.sh'];
}

function register(plugin: string, events: typeof EVENTS, warn: (message: string) => void): string {
  const path = join(plugin, 'hooks', 'hooks.json');
  const isTheirs = ({ hooks }: Group): boolean => !hooks?.some(({ command }) => command?.startsWith(RUN));
  let file: HooksFile;
  const groups: Record<string, Group[]> = Object.fromEntries(Object.keys(events).map((event) => [event, []]));
  try {
    file = JSON.parse(readTextIfPresent(path) || '{}');
    for (const [event, all] of Object.entries(file.hooks ?? {})) groups[event] = all.filter(isTheirs);
  } catch {
    warn(`${path} is not a valid hooks file, so no hook runs. Mend it, or delete it to get a new one.`);
    return path;
  }
  for (const [event, { moment, ...matcher }] of Object.entries(events)) {
    groups[event]?.push({ ...matcher, hooks: [hookFor(moment)] });
  }
  const kept = Object.entries(groups).filter(([, list]) => list.length > 0);
  if (kept.length === 0) rmSync(path, { force: true });
  else update(path, `${JSON.stringify({ ...file, hooks: Object.fromEntries(kept) }, null, 2)}\n`);
  return path;
}

function hookFor(moment: string): { type: string; command: string; timeout: number } {
  return { type: 'command', command: `${RUN} ${moment}`, timeout: TIMEOUT_SECONDS };
}

function update(path: string, text: string): void {
  if (readTextIfPresent(path) !== text) writeWhole(path, text);
}
