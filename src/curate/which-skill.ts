import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { addTo } from '../common/collections.js';
import { resolvePath } from '../common/paths.js';
import type { Skill } from '../library/folder.js';
import type { InstalledSkill } from '../library/installed.js';
import type { LibrarySkill } from '../library/library.js';
import { pluginName } from '../library/manifest.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';

/** A skill as a log names it. */
export interface Mention {
  /** `plugin:name`, or bare. */
  name: string;
  /** Its folder: absolute, from `~`, or relative to the project. */
  dir?: string | undefined;
  /** Empty when it is not known. */
  project: string;
}

/** Tells which skill a log means, where several authors may have used one name. */
export function skillResolver(
  context: Context,
  library: LibrarySkill[],
  installed: InstalledSkill[],
): (mention: Mention) => Skill | undefined {
  const { home, library: libraryDir, archive } = context.paths;
  const plugins = new Set([pluginName(context), 'auto']);
  const shelves = new Set([...plugins, basename(libraryDir), basename(archive)]);
  shelves.delete('skills');
  const ours = new Map<string, LibrarySkill>();
  // Reversed, so that a published skill wins over an archived namesake.
  for (const skill of library.toReversed()) ours.set(String(skill.frontmatter.name), skill).set(skill.name, skill);
  const others = new Map<string, InstalledSkill[]>();
  for (const skill of installed) addTo(others, skill.listedAs.split(':').at(-1) ?? '', skill);
  const projects = new Map(listProjects(context.db).map(({ name, folders }) => [name, folders]));

  const leadsTo = (dir: string, project: string, skill: Skill): boolean =>
    (projects.get(project) ?? [home])
      .map((folder) => resolvePath(dir, home, folder))
      .some((path) => existsSync(path) && realpathSync(path) === realpathSync(skill.folder));

  const resolve = ({ name, dir, project }: Mention): Skill | undefined => {
    const parts = name.split(':');
    const bare = parts.at(-1) ?? '';
    const own = ours.get(bare);
    const namesakes = (others.get(bare) ?? []).filter((skill) => !project || (skill.project ?? project) === project);
    const listed = namesakes.find(({ listedAs }) => listedAs === name);
    if (parts.length > 1) return (plugins.has(parts[0] ?? '') && own) || listed;
    if (!dir) return listed ?? own ?? namesakes[0];

    const onDisk = [...(own ? [own] : []), ...namesakes].find((skill) => leadsTo(dir, project, skill));
    if (onDisk) return onDisk;
    // The folder is gone or on another machine, so only its path can tell.
    const shelf = dirname(dir);
    if (own && shelves.has(basename(shelf))) return own;
    if (dir.includes('/plugins/')) return namesakes.find(({ source }) => source === 'plugin');
    if (listed || basename(shelf) !== 'skills') return listed;
    // Claude Code finds one of ours under a bare name only through a project's link; other agents have links for all.
    const isLink = own?.project ? !shelf.startsWith('~/.claude') : !shelf.endsWith('.claude/skills');
    return isLink ? own : undefined;
  };

  const known = new Map<string, Skill | undefined>();
  return (mention) => {
    const key = [mention.name, mention.dir, mention.project].join('\n');
    if (!known.has(key)) known.set(key, resolve(mention));
    return known.get(key);
  };
}
