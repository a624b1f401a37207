import { realpathSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { UsageError } from '../../common/errors.js';
import { isInside, readTextIfPresent } from '../../common/files.js';
import { resolvePath } from '../../common/paths.js';
import { digest } from '../../common/text/hash.js';
import { readCommandFolder, readSkillFolder, type Skill } from '../../library/folder.js';
import { installedSkills } from '../../library/installed.js';
import type { Context } from '../../store/context.js';
import { parseCheckedYaml } from '../../store/settings/checked-yaml.js';
import { crossCheck } from './cross-check.js';
import { loopSchema, type Plan } from './format.js';

export interface LoopFile {
  name: string;
  path: string;
  /** Where its phases run. */
  cwd: string;
  plan: Plan;
  /** Of the plan, so comments and layout do not count. */
  digest: string;
  /** Read once, so a phase that edits a skill does not change the run. */
  skills: Map<string, LoopSkill>;
}

export interface LoopSkill extends Skill {
  /** The plugin it is run under. With the name, that is what a log shows as used. */
  plugin: string;
}

const LIBRARY_PLUGIN = 'auto';
const OTHER_PLUGIN = 'harvest-loop';

/** Reads and checks a loop file. Its mistakes are thrown together, each with its line. */
export function loadLoop(context: Context, file: string, cwd: string): LoopFile {
  const path = resolvePath(file, context.paths.home, cwd);
  const text = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? undefined : readTextIfPresent(path);
  if (text === undefined) throw new UsageError(`There is no file at ${path}. Give the path of a loop's YAML file.`);
  const findSkill = skillFinder(context, path, cwd);
  const skills = new Map<string, LoopSkill>();
  const skillMistake = (name: string): string | undefined => {
    const skill = findSkill(name);
    if (!skill) return `unknown skill "${name}"; install it, or put it beside this file, in skills/<name>/SKILL.md`;
    if (skill.status === 'draft') return `"${name}" is a draft; publish it with \`harvest accept ${skill.name}\``;
    skills.set(name, skill);
    return undefined;
  };
  const plan = parseCheckedYaml(text, loopSchema, file, (data) => crossCheck(data, skillMistake));
  return { name: plan.name ?? parse(path).name, path, cwd, plan, digest: digest(JSON.stringify(plan)), skills };
}

/**
 * Finds a skill by name: beside the loop file, in the project, in the library, then among all that is installed.
 */
function skillFinder(context: Context, file: string, cwd: string): (name: string) => LoopSkill | undefined {
  const { library } = context.paths;
  const inLibrary = (): LoopSkill[] => skillsIn(library).map((skill) => ({ ...skill, plugin: LIBRARY_PLUGIN }));
  // A project's skill may be a link into the library, and its uses then belong there.
  const local = (skill: Skill): LoopSkill =>
    inLibrary().find(({ folder }) => isInside(realpathSync(skill.path), realpathSync(folder))) ?? {
      ...skill,
      plugin: OTHER_PLUGIN,
    };
  const places: ((name: string) => LoopSkill | undefined)[] = [
    (name) => {
      const folders = ancestors(cwd).map((folder) => join(folder, '.claude'));
      const skill = [
        ...skillsIn(join(dirname(file), 'skills')),
        ...folders.flatMap((folder) => [
          ...skillsIn(join(folder, 'skills')),
          ...readCommandFolder(join(folder, 'commands')).skills,
        ]),
      ].find((each) => each.name === name);
      return skill && local(skill);
    },
    (name) => inLibrary().find((skill) => [skill.name, `${LIBRARY_PLUGIN}:${skill.name}`].includes(name)),
    (name) => {
      const skill = installedSkills(context).find(({ listedAs, source }) => listedAs === name && source !== 'project');
      return skill && { ...skill, plugin: (skill.source === 'plugin' && name.split(':')[0]) || OTHER_PLUGIN };
    },
  ];
  const found = new Map<string, LoopSkill | undefined>();
  return (typed) => {
    const name = typed.replace(/^\//, '');
    if (!found.has(name))
      found.set(
        name,
        places.reduce<LoopSkill | undefined>((skill, place) => skill ?? place(name), undefined),
      );
    return found.get(name);
  };
}

function skillsIn(folder: string): Skill[] {
  return readSkillFolder(folder, 1).skills;
}

/** The folder, then each one above it. */
export function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}
