import { libraryPaths, type Paths, resolvePath, statePaths } from '../common/paths.js';
import { type Database, openDatabase, openScratchCopy } from './database.js';
import { updateRedaction } from './redact-stored.js';
import { loadSettings } from './settings/load.js';
import type { Settings } from './settings/schema.js';

/** How a stage talks to whoever started it. Results are returned, never reported. */
export interface Reporter {
  say(message: string): void;
  /** A passing state of long work; each call replaces the last. */
  progress(message: string): void;
}

/** Everything a stage may know of the world. */
export interface Context {
  readonly env: NodeJS.ProcessEnv;
  readonly paths: Paths;
  readonly settings: Settings;
  /** Opened on first use. In a dry run it is a scratch copy, so only writes to files need to check `dryRun`. */
  readonly db: Database;
  readonly dryRun: boolean;
  /** `--logs`, as absolute paths. */
  readonly logs: string[] | undefined;
  /** `--as-of`: events after this time are hidden. */
  readonly asOf: number | undefined;
  readonly reporter: Reporter;
  /** Epoch milliseconds; `asOf` when that is set. */
  now(): number;
  close(): void;
}

export interface ContextOptions {
  env: NodeJS.ProcessEnv;
  logs?: string[];
  library?: string;
  asOf?: number;
  dryRun?: boolean;
  reporter?: Reporter;
  /** Used in place of `config.yaml`. */
  settings?: Settings;
}

const SILENT: Reporter = { say: () => {}, progress: () => {} };

export async function createContext(options: ContextOptions): Promise<Context> {
  const { env, asOf, dryRun = false } = options;
  const state = statePaths(env);
  const settings = options.settings ?? (await loadSettings(state.configFile));
  let db: Database | undefined;
  return {
    env,
    paths: { ...state, ...libraryPaths(state, { library: options.library, archive: settings.library.archiveDir }) },
    settings,
    get db(): Database {
      if (db) return db;
      db = dryRun ? openScratchCopy(state.database) : openDatabase(state.database);
      updateRedaction(db, dryRun ? undefined : state);
      return db;
    },
    dryRun,
    logs: options.logs?.map((path) => resolvePath(path, state.home)),
    asOf,
    reporter: options.reporter ?? SILENT,
    now: () => asOf ?? Date.now(),
    close(): void {
      db?.close();
      db = undefined;
    },
  };
}

/** The same logs and library over a throwaway copy of the database, for work of which nothing is to be kept. */
export async function inScratch<Result>(
  { env, logs, asOf, paths, reporter, settings }: Context,
  work: (scratch: Context) => Promise<Result>,
  changes: Partial<ContextOptions> = {},
): Promise<Result> {
  const options = { env, logs, asOf, reporter, settings, library: paths.library, dryRun: true };
  const scratch = await createContext({ ...options, ...changes });
  try {
    return await work(scratch);
  } finally {
    scratch.close();
  }
}
