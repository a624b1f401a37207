import { memoised } from '../common/collections.js';
import type { Project } from '../common/events.js';
import { type PrivateName, withStandIns } from '../common/private-names.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';
import { folderClues } from '../store/folders.js';
import { storedEntries } from '../store/profile.js';
import type { ProjectKey } from './skill-file.js';

/** What is known of a skill's project beside its key. */
export interface ProjectHints {
  /** The name under which this machine wrote the key. */
  recorded?: string | null;
  /** From `folderMarks`: where any machine has found the project. */
  folders?: string[];
  /** This machine is among them, so a namesake in another folder is another project. */
  wasHere?: boolean;
}

export interface ProjectKeys {
  keyOf(project: string): ProjectKey;
  /** The project's name here. One that is not here gets a name that no project here has. */
  nameOf(key: ProjectKey, hints?: ProjectHints): string;
  folderMarks(project: string): string[];
  /** The key with a digest for each part that holds a private name. */
  masked(key: ProjectKey): ProjectKey;
}

/** Translates between this machine's names for projects and the keys that travel with skills. */
export function projectKeys(context: Context): ProjectKeys {
  const projects = listProjects(context.db);
  const names = privateNames(context);
  const named = (name: string): Project | undefined => projects.find((project) => project.name === name);
  const folderMarks = memoised((name: string) => (named(name)?.folders ?? []).map((path) => digest(path, 8)).sort());
  const mask = (text: string): string => (withStandIns(text, names) === text ? text : hidden(text));
  const masked = ({ project, remote }: ProjectKey): ProjectKey => ({
    project: mask(project),
    ...(remote && { remote: mask(remote) }),
  });
  const withRemote = memoised(
    (remote: string) =>
      projects.find((project) => means(remote, project.remote))?.name ??
      folderClues(context.db).find(({ git }) => means(remote, git?.remote))?.project,
  );

  const nameOf = ({ project, remote }: ProjectKey, { recorded, folders = [], wasHere }: ProjectHints = {}): string => {
    const possible = projects.filter((each) => !remote || !each.remote);
    const hasNamesakes = projects.some(({ name }) => name !== project && name.replace(/-\d\d?$/, '') === project);
    const found =
      (remote && withRemote(remote)) ||
      possible.find(({ name }) => folderMarks(name).some((mark) => folders.includes(mark)))?.name ||
      (recorded && !(remote && named(recorded)?.remote) && recorded) ||
      (!remote && !wasHere && !hasNamesakes && projects.find(({ name }) => means(project, name))?.name);
    return found || (named(project) ? (remote ?? `another ${project}`) : project);
  };
  return { keyOf: (project) => masked({ project, remote: named(project)?.remote }), nameOf, folderMarks, masked };
}

export function privateNames({ db }: Context): PrivateName[] {
  return storedEntries(db).active.filter(({ section }) => section === 'private');
}

export function isSameKey(a: ProjectKey | undefined, b: ProjectKey | undefined): boolean {
  return a?.project === b?.project && a?.remote === b?.remote;
}

/** Stand-ins are not unique, and differ from machine to machine. A digest tells projects apart on any. */
function hidden(text: string): string {
  return `private-${digest(folded(text), 12)}`;
}

function means(written: string, local: string | undefined): boolean {
  return local !== undefined && (folded(written) === folded(local) || written === hidden(local));
}

function folded(text: string): string {
  return text.normalize().toLowerCase();
}
