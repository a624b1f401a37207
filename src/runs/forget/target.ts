import { statSync } from 'node:fs';
import { unique } from '../../common/collections.js';
import { HarvestError, UsageError } from '../../common/errors.js';
import { type Conversation, sessionOf } from '../../common/events.js';
import { findCheckout } from '../../common/git.js';
import { resolvePath } from '../../common/paths.js';
import { counted } from '../../common/text/cut.js';
import type { Context } from '../../store/context.js';
import { conversationSources, listConversations, listProjects } from '../../store/conversations.js';
import { type StoredFolder, storedFolders } from '../../store/folders.js';

/** What is to be forgotten. */
export interface ForgetTarget {
  /** Set when it is a whole project. */
  project?: string;
  folders: StoredFolder[];
  conversations: Conversation[];
}

const SHORTEST_PREFIX = 4;
const NAMES_SHOWN = 12;

/** By a project's name or folder, or by a conversation's id, the start of that, or its log file. */
export function findTarget(context: Context, what: string): ForgetTarget | undefined {
  const all = listConversations(context.db);
  const project = projectNamed(context, what);
  if (project) {
    const conversations = all.filter((one) => one.project === project);
    return { project, folders: storedFolders(context.db).filter((one) => one.project === project), conversations };
  }
  const conversations = conversationsNamed(context, what, all);
  return conversations.length > 0 ? { folders: [], conversations } : undefined;
}

export function nothingNamed({ db }: Context, what: string): HarvestError {
  const names = listProjects(db).map(({ name }) => name);
  const shown = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');
  const known = names.length > 0 ? ` The projects are: ${shown}. "harvest why NAME" shows conversations' ids.` : '';
  return new HarvestError(
    `Nothing is kept of a project or conversation "${what}".${known} To keep a project out, add it to projects.exclude.`,
  );
}

/** A path as the person typed it, taken to the top of its working tree. */
export function folderNamed({ paths }: Context, what: string): Omit<StoredFolder, 'project'> {
  const path = resolvePath(what, paths.home);
  const git = findCheckout(path, paths.home);
  return { path: git?.root ?? path, git };
}

function projectNamed(context: Context, what: string): string | undefined {
  const names = listProjects(context.db).map(({ name }) => name);
  const named = names.find((name) => name === what) ?? names.find((name) => name.toLowerCase() === what.toLowerCase());
  // A mistyped name that happens to be a subfolder here must not stand for the whole repository.
  if (named || !/^[.~]|[/\\]/.test(what)) return named;
  const exact = resolvePath(what, context.paths.home);
  if (statSync(exact, { throwIfNoEntry: false })?.isFile()) return undefined;
  const { path, git } = folderNamed(context, what);
  const projects = new Map(storedFolders(context.db).map((folder) => [folder.path, folder.project]));
  return [what, exact, path, git?.main ?? path].map((folder) => projects.get(folder)).find(Boolean);
}

function conversationsNamed({ db, paths }: Context, what: string, all: Conversation[]): Conversation[] {
  const sources = conversationSources(db);
  const file = resolvePath(what, paths.home);
  const whole = (found: Conversation[]): Conversation[] => {
    const sessions = new Set(found.map(({ id }) => sessionOf(id)));
    return all.filter(({ id }) => sessions.has(sessionOf(id)));
  };
  const exact = all.filter(({ id }) => id === what || sources.get(id)?.paths.includes(file));
  if (exact.length > 0 || what.length < SHORTEST_PREFIX) return whole(exact);
  const begun = all.filter(({ id }) => id.toLowerCase().startsWith(what.toLowerCase()));
  const ids = unique(begun.map(({ id }) => sessionOf(id)));
  if (ids.length <= 1) return whole(begun);
  throw new UsageError(
    `${counted(ids.length, 'conversation')} begin with "${what}", such as ${ids.slice(0, 3).join(', ')}. Give more of the id.`,
  );
}
