import { constants, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { canAccess } from '../common/files.js';
import { resolvePath, statePaths } from '../common/paths.js';
import type { Settings } from '../store/settings/schema.js';
import { ModelFailure } from './failure.js';

/** What Claude Code sets for its own children. With them, our `claude` would act as part of that conversation. */
const NESTING_MARKER =
  /^CLAUDE(?:CODE|_PID|_EFFORT|_PROJECT_DIR|_ENV_FILE|_PLUGIN_\w+|_CODE_(?:ENTRYPOINT|EXECPATH|SSE_PORT|(?:CHILD|SESSION|MESSAGING|STARTER)_\w+))$/;

export const NO_CLAUDE =
  'The writer is claude, but the scheduled runs find none. From a shell where claude works, start the daemon again ' +
  'or run "harvest service install". To do without, set writer: offline.';

/** The absolute path of `claude`: `HARVEST_CLAUDE_BIN`, or else the first on PATH. Links stay, as updates move their targets. */
export function findClaude(env: NodeJS.ProcessEnv): string | undefined {
  const name = env.HARVEST_CLAUDE_BIN || 'claude';
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const paths = name.includes('/')
    ? [resolvePath(name, statePaths(env).home)]
    : folders.map((folder) => join(folder, name));
  return paths.find((path) => canAccess(path, constants.X_OK) && statSync(path).isFile());
}

export function requireClaude(env: NodeJS.ProcessEnv): string {
  const path = findClaude(env);
  if (path) return path;
  throw new ModelFailure(
    'missing-binary',
    env.HARVEST_CLAUDE_BIN
      ? `HARVEST_CLAUDE_BIN is ${env.HARVEST_CLAUDE_BIN}, which is not a program. Set it to the path of claude, or unset it.`
      : 'There is no claude on PATH. Install Claude Code, or set HARVEST_CLAUDE_BIN to its path.',
  );
}

/** The environment for any `claude` that we start. Gateway, cloud and proxy settings pass through. */
export function claudeEnvironment(env: NodeJS.ProcessEnv, settings: Settings['model']): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(
    ([name]) => !NESTING_MARKER.test(name) && (name !== 'ANTHROPIC_API_KEY' || settings.useApiKey),
  );
  return { ...Object.fromEntries(kept), USER: userName(env) };
}

/** On macOS, Claude Code finds its login in the keychain by `USER`, which a service or cron job may lack. */
export function userName(env: NodeJS.ProcessEnv): string | undefined {
  return env.USER || (process.platform === 'darwin' ? userInfo().username : undefined);
}

/** What every call of ours sets, whatever the person's shell says. */
export function callVariables({ effort, maxThinkingTokens }: Settings['model']): Record<string, string> {
  return {
    // Without it, an `@path` in the prompt would upload that file.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_MAX_RETRIES: '2',
    // An inherited level would win over the flag.
    CLAUDE_CODE_EFFORT_LEVEL: effort,
    MAX_THINKING_TOKENS: String(maxThinkingTokens),
  };
}

/** No tools, hooks, skills, CLAUDE.md or saved conversation, and none of the person's tastes. Their login works. */
export function leanFlags(settings: Settings['model']): string[] {
  // --safe-mode keeps all of these from the person's settings, whose `env` wins over the process's.
  const neutral = { language: '', outputStyle: 'default', fastMode: false, alwaysThinkingEnabled: true };
  return [
    ...['--safe-mode', '--tools', '', '--disable-slash-commands', '--no-session-persistence'],
    ...['--settings', JSON.stringify({ ...neutral, env: callVariables(settings) })],
  ];
}

/** An API key wins over a subscription, so one that was merely inherited would send a subscriber a bill. */
export function withholdsApiKey(env: NodeJS.ProcessEnv, settings: Settings['model']): boolean {
  return Boolean(env.ANTHROPIC_API_KEY) && !settings.useApiKey;
}
