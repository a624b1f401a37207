import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { resolvePath, statePaths } from '../common/paths.js';
import type { Settings } from '../store/settings/schema.js';
import { ModelFailure } from './failure.js';

/** What Claude Code sets for its own children. With them, our `claude` would act as part of that conversation. */
const NESTING_MARKER =
  /^CLAUDE(?:CODE|_PID|_EFFORT|_PROJECT_DIR|_ENV_FILE|_PLUGIN_\w+|_CODE_(?:ENTRYPOINT|EXECPATH|SSE_PORT|(?:CHILD|SESSION|MESSAGING|STARTER)_\w+))$/;

/** The absolute path of `claude`: `HARVEST_CLAUDE_BIN`, or else the first on PATH. Links stay, as updates move their targets. */
export function findClaude(env: NodeJS.ProcessEnv): string | undefined {
  const name = env.HARVEST_CLAUDE_BIN || 'claude';
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const paths = name.includes('/')
    ? [resolvePath(name, statePaths(env).home)]
    : folders.map((folder) => join(folder, name));
  return paths.find(isProgram);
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
  return Object.fromEntries(kept);
}

/** An API key wins over a subscription, so one that was merely inherited would send a subscriber a bill. */
export function withholdsApiKey(env: NodeJS.ProcessEnv, settings: Settings['model']): boolean {
  return Boolean(env.ANTHROPIC_API_KEY) && !settings.useApiKey;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
