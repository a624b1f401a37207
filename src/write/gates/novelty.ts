import type { Context } from '../../context.js';
import { readSkillFolder } from '../../library/folder.js';
import { installedSkills } from '../../library/installed.js';
import { findSameJob } from '../../similarity/same-job.js';

export interface Rival {
  name: string;
  description: string;
  body: string;
}

/** The skill, of any author, that loads where this one would and already does its job. */
export function findRival(
  context: Context,
  draft: Rival,
  project: string | null,
  parents: string[],
): Rival | undefined {
  const others = [
    ...readSkillFolder(context.paths.library).skills.filter(({ name }) => !parents.includes(name)),
    ...installedSkills(context).filter((skill) => skill.project === null || skill.project === project),
  ];
  return findSameJob(draft, others)?.skill;
}
