import type { Skill } from '../../library/folder.js';
import { installedSkills } from '../../library/installed.js';
import { readLibrary } from '../../library/library.js';
import type { Context } from '../../store/context.js';

/** The skills, of any author, that load where a skill for `project` would. Drafts and archived ones count. */
export function skillsBeside(context: Context, project: string | null, leftOut: string[]): Skill[] {
  return [
    ...readLibrary(context).skills.filter(({ name, record }) => !leftOut.includes(name) && !record?.mergedInto),
    ...installedSkills(context).filter(({ name }) => !leftOut.includes(name)),
  ].filter((skill) => skill.project === null || skill.project === project);
}
