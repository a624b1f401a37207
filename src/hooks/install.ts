import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile, readTextIfPresent, writeWhole } from '../common/files.js';
import { isTaken, removeEmptyFolders } from '../library/disk.js';
import type { Context } from '../store/context.js';

export type HookEvent = keyof typeof EVENTS;

const EVENTS = {
  SessionStart: { script: 'start' },
  SubagentStart: { script: 'start' },
  PostToolUseFailure: { script: 'hint', matcher: 'Bash' },
  PostToolUse: { script: 'hint', matcher: 'Bash' },
  PostToolBatch: { script: 'hint' },
} satisfies Record<string, { script: string; matcher?: string }>;

const SCRIPTS = ['hook.sh', 'common.awk', 'start.awk', 'hint.awk'];
const RUN = `sh "\${CLAUDE_PLUGIN_ROOT}/hooks/hook.sh"`;
const TIMEOUT_SECONDS = 5;

type Group = { matcher?: string; hooks?: { command?: string }[] };
type HooksFile = { hooks?: Record<string, Group[]> };

/** Makes the plugin run our hooks on exactly these events. `folder` holds their briefing. */
export function installHooks(context: Context, events: HookEvent[], folder: string): void {
  if (events.length === 0) {
    removeHooks(context);
    return;
  }
  for (const name of SCRIPTS)
    update(hookFile(context, name), readFileSync(packageFile(`plugin/hooks/${name}`), 'utf8'));
  update(hookFile(context, 'paths'), `${folder}\n${packageFile('package.json')}\n`);
  register(context, events);
}

/** Gives the files that it took away. Hooks that the person has added stay. */
export function removeHooks(context: Context): string[] {
  const files = [...SCRIPTS, 'paths'].map((name) => hookFile(context, name)).filter(isTaken);
  if (context.dryRun || files.length === 0) return files;
  register(context, []);
  for (const file of files) rmSync(file);
  removeEmptyFolders(hookFile(context, ''), 1);
  return files;
}

function hookFile({ paths }: Context, name: string): string {
  return join(paths.library, 'hooks', name);
}

function register(context: Context, events: HookEvent[]): void {
  const path = hookFile(context, 'hooks.json');
  const isTheirs = ({ hooks }: Group): boolean => !hooks?.some(({ command }) => command?.startsWith(RUN));
  let file: HooksFile;
  let groups: Record<string, Group[]>;
  try {
    file = JSON.parse(readTextIfPresent(path) || '{}');
    groups = Object.fromEntries(Object.entries(file.hooks ?? {}).map(([event, all]) => [event, all.filter(isTheirs)]));
  } catch {
    context.reporter.say(`${path} is not a valid hooks file, so no hook runs. Mend it, or delete it to get a new one.`);
    return;
  }
  for (const event of events) {
    const { script, ...matcher } = EVENTS[event];
    const hook = { type: 'command', command: `${RUN} ${script}`, timeout: TIMEOUT_SECONDS };
    groups[event] = [...(groups[event] ?? []), { ...matcher, hooks: [hook] }];
  }
  const kept = Object.entries(groups).filter(([, list]) => list.length > 0);
  if (kept.length === 0) rmSync(path, { force: true });
  else update(path, `${JSON.stringify({ ...file, hooks: Object.fromEntries(kept) }, null, 2)}\n`);
}

function update(path: string, text: string): void {
  if (readTextIfPresent(path) !== text) writeWhole(path, text);
}
