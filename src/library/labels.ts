import type { Context } from '../store/context.js';
import type { Change } from '../store/journal.js';
import { changing } from './changes.js';
import { homeName, type Library } from './library.js';
import { isSameKey, projectKeys } from './project-key.js';
import { withKey } from './skill-file.js';

/** The journal's kind for writing a project into a skill's frontmatter. */
export const LABELLING = 'label';

/** Gives each skill that is as we wrote it the key of its project, a remote that is newly known, and no private name. */
export function labelling(context: Context, { skills, machines }: Library): Change[] {
  const keys = projectKeys(context);
  return skills.flatMap((skill) => {
    const { name, project, key, record } = skill;
    if (project === null) return [];
    const summary = `Noted the project of ${name}`;
    const isGuess = !key && !record && !machines.others.some((report) => report.skills[homeName(skill)]?.key);
    if (isGuess) return changing(LABELLING, summary, skill, { record: { project } });
    if (!skill.ours || skill.edited || skill.pinned) return [];
    const local = record?.project === project ? keys.keyOf(project) : undefined;
    const due = key ? keys.masked({ ...key, remote: key.remote ?? local?.remote }) : local;
    return isSameKey(key, due) ? [] : changing(LABELLING, summary, skill, { edit: (text) => withKey(text, due) });
  });
}
