import { existsSync, realpathSync } from 'node:fs';
import { uniqueBy } from '../../common/collections.js';
import { listedDescription } from '../../curate/listing.js';
import { type LibraryProblem, readSkillFolder, type Skill } from '../../library/folder.js';
import { installedSkills } from '../../library/installed.js';
import { isPublished, readLibrary } from '../../library/library.js';
import { pluginName, readManifest } from '../../library/manifest.js';
import type { Context } from '../../store/context.js';
import { NO_SKILL } from '../cases/case.js';

export interface BenchSkill extends Skill {
  /** Null when it loads everywhere. */
  project: string | null;
  /** The plugin that it loads through, if any. */
  plugin?: string;
}

/** The skills of a folder. In the library, drafts and the archive are left out, as Claude Code leaves them. */
export function skillsIn(context: Context, folder: string): { skills: BenchSkill[]; problems: LibraryProblem[] } {
  if (folderKey(folder) === folderKey(context.paths.library)) {
    const { skills, problems } = readLibrary(context);
    const plugin = pluginName(context);
    // A project's skill is linked into it, and so has no prefix.
    const named = skills.filter(isPublished).map((skill) => ({ ...skill, plugin: skill.project ? undefined : plugin }));
    return { skills: named, problems };
  }
  const { skills, problems } = readSkillFolder(folder);
  const plugin = readManifest(folder)?.name;
  return { skills: skills.map((skill) => ({ ...skill, project: null, plugin })), problems };
}

/** The published skills that load in a project, of any author. Of two with one name, the library's is meant. */
export function skillsOfProject(context: Context, project: string): BenchSkill[] {
  const installed = installedSkills(context)
    .filter(({ kind }) => kind === 'skill')
    .map((skill) => ({ ...skill, plugin: skill.source === 'plugin' ? skill.listedAs.split(':')[0] : undefined }));
  return uniqueBy(
    [...skillsIn(context, context.paths.library).skills, ...installed].filter(
      (skill) => !skill.problem && (skill.project === null || skill.project === project),
    ),
    ({ name }) => name,
  );
}

/** Those that the model is shown in a project, or in any when none is named, described as it sees them. */
export function listedIn(skills: BenchSkill[], project: string | undefined): BenchSkill[] {
  return skills
    .filter((skill) => !skill.hidden && (!project || !skill.project || skill.project === project))
    .map((skill) => ({ ...skill, description: listedDescription(skill) }));
}

/** Turns a name as someone wrote it (`/auto:Name`, or the one in the frontmatter) into the folder's name. */
export function nameResolver(skills: BenchSkill[]): (written: string) => string {
  const bare = (name: unknown): string =>
    String(name)
      .toLowerCase()
      .replace(/^\/?([\w-]+:)?/, '');
  const names = new Map([
    ...skills.map(({ name, frontmatter }) => [bare(frontmatter.name ?? name), name] as const),
    ...skills.map(({ name }) => [bare(name), name] as const),
  ]);
  return (written) => names.get(bare(written)) ?? (/^no[-_ ]skill$/i.test(written) ? NO_SKILL : written);
}

/** The same for a folder however it is reached. */
export function folderKey(folder: string): string {
  return existsSync(folder) ? realpathSync(folder) : folder;
}
