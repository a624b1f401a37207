import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../../common/files.js';
import { readCommandFolder, readSkillFolder, type Skill } from '../../library/folder.js';
import { installedSkills } from '../../library/installed.js';
import type { Context } from '../../store/context.js';

export interface LoopSkill extends Skill {
  /** The plugin it is run under. With the name, that is what a log shows as used. */
  plugin: string;
}

const LIBRARY_PLUGIN = 'auto';
const OTHER_PLUGIN = 'harvest-loop';

/**
 * Finds a skill by name: beside the loop file, in the project, in the library, then among all that is installed.
 */
export function skillFinder(context: Context, file: string, cwd: string): (name: string) => LoopSkill | undefined {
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
