import { join } from 'node:path';
import { resolvePath } from '../common/paths.js';
import type { Context } from '../store/context.js';

/** OpenCode's release channels other than the stable one each have a database of their own. */
const OPENCODE_DATABASES = ['opencode.db', 'opencode-dev.db', 'opencode-next.db', 'opencode-local.db'];

/** Where agents keep their logs. These may not exist, and none is a folder that also holds an agent's credentials. */
export function usualPlaces({ env, paths }: Pick<Context, 'env' | 'paths'>): string[] {
  const moved = (variable: string, usual: string): string => resolvePath(env[variable] || usual, paths.home);
  const codex = moved('CODEX_HOME', '~/.codex');
  const opencode = join(moved('XDG_DATA_HOME', '~/.local/share'), 'opencode');
  const databases = env.OPENCODE_DB ? [env.OPENCODE_DB] : OPENCODE_DATABASES;
  return [
    join(paths.claudeDir, 'projects'),
    join(paths.claudeDir, 'raw', 'conversations'),
    join(codex, 'sessions'),
    join(codex, 'archived_sessions'),
    join(moved('GEMINI_CLI_HOME', '~'), '.gemini', 'tmp'),
    // Where it logs from inside its macOS sandbox.
    join(moved('GEMINI_CLI_HOME', '~'), '.cache', '.gemini', 'tmp'),
    ...databases.map((name) => resolvePath(name, paths.home, opencode)),
    join(opencode, 'storage', 'session'),
  ];
}
