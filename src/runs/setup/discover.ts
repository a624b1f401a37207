import { posix } from 'node:path';
import { groupBy, tally, unique } from '../../common/collections.js';
import { readLogs } from '../../logs/ingest.js';
import { folderPlacer, type Placed } from '../../logs/projects/choice.js';
import { guessRepository, isWithin, plainPath } from '../../logs/projects/naming.js';
import { isHome } from '../../logs/short-paths.js';
import { type Context, inScratch } from '../../store/context.js';
import { countSessions, listConversations } from '../../store/conversations.js';
import { storedFolders } from '../../store/folders.js';
import type { Settings } from '../../store/settings/schema.js';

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

/** Lists the projects as a night would group and name them, by reading all into a scratch database that has no name on disk. */
export function discoverProjects(context: Context): Promise<Discovery> {
  const { settings } = context;
  const projects = { ...settings.projects, include: [], exclude: [], new: 'include' as const };
  return inScratch(context, (scratch) => projectsIn(scratch, settings), { settings: { ...settings, projects } });
}

async function projectsIn(scratch: Context, settings: Settings): Promise<Discovery> {
  const { asOf, paths } = scratch;
  const { places } = await readLogs(scratch);
  const all = listConversations(scratch.db, asOf);
  const place = folderPlacer({ ...scratch, settings });
  const mains = new Map(
    storedFolders(scratch.db).map(({ path, git }) => [path, git?.main ?? guessRepository(path).folder]),
  );
  const patternOf = (folder: string): string => {
    const main = plainPath(mains.get(folder) ?? folder);
    if (!/^(?:[a-z]:)?\//i.test(main)) return posix.basename(main);
    // Codex makes a new folder for every worktree.
    const path = main.replace(/(?<=\/\.codex\/worktrees\/)[^/]+/, '*');
    // A conversation begun in ~ or ~/code must not decide for every project below.
    const holdsOthers = [paths.home, ...mains.values()].some(
      (other) => isWithin(other, main) && !isWithin(main, other),
    );
    const isMereParent = isHome(main, paths.home) || (holdsOthers && !place(folder).checkout);
    const isAtHome = `${path}/`.startsWith(`${paths.home}/`);
    return (isAtHome ? `~${path.slice(paths.home.length)}` : path) + (isMereParent ? '/.' : '');
  };
  // A project is one line to tick, unless the settings tell its folders apart.
  const lines = groupBy(
    all.filter(({ folder }) => folder),
    ({ project, folder }) => `${project} ${place(folder).refusal}`,
  );
  const projects = [...lines.values()].flatMap((own) =>
    own.slice(0, 1).map(({ project, folder }) => ({
      name: folder === paths.home ? '~' : project,
      patterns: unique(tally(own.map((one) => one.folder)).map(([one]) => patternOf(one))),
      conversations: countSessions(own),
      refusal: place(folder).refusal,
    })),
  );
  return {
    projects: projects.sort((a, b) => b.conversations - a.conversations),
    unplaced: all.filter(({ folder }) => !folder).length,
    places,
  };
}
