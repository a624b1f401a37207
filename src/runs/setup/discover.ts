import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, posix } from 'node:path';
import { groupBy, sum, unique } from '../../common/collections.js';
import { isInside } from '../../common/files.js';
import { Forgotten } from '../../logs/forgotten.js';
import { readLogs } from '../../logs/ingest.js';
import { folderPlacer, type Placed } from '../../logs/projects/choice.js';
import { isTellingName, nameFromPath } from '../../logs/projects/naming.js';
import { type Context, createContext } from '../../store/context.js';

export interface FoundProject {
  name: string;
  /** What names its folders in `projects.include` or `projects.exclude`. */
  patterns: string[];
  conversations: number;
  /** What the settings say of it now. */
  refusal: Placed['refusal'];
}

export interface Discovery {
  /** Most conversations first. */
  projects: FoundProject[];
  /** Conversations whose log names no folder. They are treated like a new project. */
  unplaced: number;
  places: string[];
}

/** Lists the projects in the logs by reading them with every project refused, so that not even a scratch file holds any. */
export async function discoverProjects(context: Context): Promise<Discovery> {
  const { env, logs, asOf, reporter, settings, paths } = context;
  const blind = await createContext({
    // State that does not exist, so that conversations already read are counted too.
    env: { ...env, HARVEST_HOME: join(tmpdir(), randomUUID()) },
    settings: { ...settings, projects: { ...settings.projects, include: [], exclude: [], new: 'ask' } },
    dryRun: true,
    logs,
    asOf,
    reporter,
  });
  const { skipped, places } = await readLogs(blind).finally(() => blind.close());

  const place = folderPlacer(context);
  const forgotten = existsSync(paths.database) ? new Forgotten(context.db) : undefined;
  const folders = skipped
    .flatMap((each) => (each.folder ? { ...each, ...place(each.folder) } : []))
    .filter((placed) => !forgotten?.hasFolder(placed));
  const roots = unique(folders.map(rootOf));
  const patternOf = (placed: Placed): string => {
    const root = rootOf(placed);
    // A worktree that is gone, or another machine's folder, is known by its name alone.
    if (!placed.checkout && (!isAbsolute(root) || nameFromPath(root) !== posix.basename(root)) && root !== paths.home) {
      return nameFromPath(root) || root;
    }
    // A conversation begun in ~ or ~/code must not decide for every project below.
    const holdsOthers = [paths.home, ...roots].some((other) => other !== root && isInside(other, root));
    const isMereParent = root === paths.home || (holdsOthers && !placed.checkout);
    return (isInside(root, paths.home) ? `~${root.slice(paths.home.length)}` : root) + (isMereParent ? '/.' : '');
  };
  const nameOf = (placed: Placed): string =>
    rootOf(placed) === paths.home ? '~' : nameFromPath(rootOf(placed)) || patternOf(placed);
  const namesakes = groupBy(folders, nameOf);
  // Clones and worktrees are one line to tick, unless git tells them apart, or the settings already do.
  const lineOf = (placed: Placed): string => {
    const name = nameOf(placed);
    const repositories = unique(
      namesakes.get(name)?.flatMap(({ checkout }) => checkout?.remote ?? checkout?.main ?? []) ?? [],
    );
    return isTellingName(name) && repositories.length <= 1 ? `${name} ${placed.refusal}` : patternOf(placed);
  };
  const projects = [...groupBy(folders, lineOf).values()].flatMap((group) =>
    group.slice(0, 1).map((first) => ({
      name: nameOf(first),
      patterns: unique(group.toSorted((a, b) => b.conversations - a.conversations).map(patternOf)),
      conversations: sum(group.map(({ conversations }) => conversations)),
      refusal: first.refusal,
    })),
  );
  return {
    projects: projects.sort((a, b) => b.conversations - a.conversations),
    unplaced: sum(skipped.map(({ folder, conversations }) => (folder ? 0 : conversations))),
    places,
  };
}

function rootOf({ root, checkout }: Placed): string {
  return checkout?.main ?? root;
}
