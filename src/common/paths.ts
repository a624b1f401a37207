import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { digest } from './text/hash.js';

export interface StatePaths {
  home: string;
  claudeDir: string;
  /** Holds the database, the watermark, the locks and the profile. */
  stateDir: string;
  configFile: string;
  database: string;
  /** Digests of what was forgotten. Like `projectNames`, it outlasts the database. */
  forgotten: string;
  projectNames: string;
  watermark: string;
  /** What projects link to in place of skills whose file is renamed for OpenCode. */
  views: string;
  /** Our own logs, not the agents'. */
  logDir: string;
}

export interface LibraryPaths {
  library: string;
  archive: string;
  proposals: string;
  /** Only the default library makes links in projects. */
  isDefaultLibrary: boolean;
  /** For a scratch library: the real ones, whose skills then count as not installed. */
  replaces?: string[];
}

export type Paths = StatePaths & LibraryPaths;

const APP = 'skill-harvester';

/** All that we keep in the folders of state, settings and logs. */
const ENTRIES = [
  '.harvest-watermark',
  'cases',
  'config.yaml',
  'daemon.log',
  'forgotten',
  'harvest.db',
  'hooks',
  'locks',
  'loop-work',
  'loops',
  'profile.yaml',
  'project-names',
  'schedule',
  'service',
  'service.err',
  'unpublished',
  'views',
  'voice.yaml',
] as const;

export type StateEntry = (typeof ENTRIES)[number];

/** The only way to a path in those folders, so that `uninstall --purge` knows every one. */
export function statePath(folder: string, entry: StateEntry, ...below: string[]): string {
  return join(folder, entry, ...below);
}

/** SQLite's side files, rotated logs and half-written files count too. */
export function isStateEntry(name: string): boolean {
  return ENTRIES.some((entry) => entry === name.replace(/(?:-wal|-shm|\.\d+)$/, ''));
}

export function statePaths(env: NodeJS.ProcessEnv): StatePaths {
  const home = env.HOME || homedir();
  const { data, config, logs } = ownFolders(env, home);
  return {
    home,
    claudeDir: env.CLAUDE_CONFIG_DIR ? resolvePath(env.CLAUDE_CONFIG_DIR, home) : join(home, '.claude'),
    stateDir: data,
    configFile: statePath(config, 'config.yaml'),
    database: statePath(data, 'harvest.db'),
    forgotten: statePath(data, 'forgotten'),
    projectNames: statePath(data, 'project-names'),
    watermark: statePath(data, '.harvest-watermark'),
    views: statePath(data, 'views'),
    logDir: logs,
  };
}

export function libraryPaths(state: StatePaths, chosen: { library?: string; archive?: string }): LibraryPaths {
  const usual = join(state.claudeDir, 'skills', 'auto');
  const library = chosen.library ? resolvePath(chosen.library, state.home) : usual;
  return {
    library,
    archive: chosen.archive ? resolvePath(chosen.archive, state.home, library) : join(library, '.archive'),
    proposals: join(library, '.curator-proposals.md'),
    isDefaultLibrary: library === usual,
  };
}

/**
 * Each library's hooks have a folder of their own, with a file of `notes` for each conversation. The `pointer` to it
 * depends on HOME alone, since the agent's environment may lack the variables that moved our state.
 */
export function hooksPaths(paths: Paths): { folder: string; briefing: string; notes: string; pointer: string } {
  const library = digest(paths.library, 8);
  const folder = statePath(paths.stateDir, 'hooks', paths.isDefaultLibrary ? '' : `library-${library}`);
  const pointer = join(paths.home, '.local', 'state', APP, 'libraries', library);
  return { folder, briefing: join(folder, 'briefing'), notes: join(folder, 'given'), pointer };
}

/** An absolute path from one that a person typed, where `~` is their home folder. */
export function resolvePath(path: string, home: string, base = '.'): string {
  return resolve(base, path === '~' || path.startsWith('~/') ? home + path.slice(1) : path);
}

// The folders that env-paths gives, worked out here because it reads the environment once, on import.
function ownFolders(env: NodeJS.ProcessEnv, home: string): { data: string; config: string; logs: string } {
  if (env.HARVEST_HOME) {
    const folder = resolvePath(env.HARVEST_HOME, home);
    return { data: folder, config: folder, logs: join(folder, 'logs') };
  }
  if (process.platform === 'darwin') {
    const folder = join(home, 'Library', 'Application Support', APP);
    return { data: folder, config: folder, logs: join(home, 'Library', 'Logs', APP) };
  }
  return {
    data: join(env.XDG_DATA_HOME || join(home, '.local', 'share'), APP),
    config: join(env.XDG_CONFIG_HOME || join(home, '.config'), APP),
    logs: join(env.XDG_STATE_HOME || join(home, '.local', 'state'), APP),
  };
}
