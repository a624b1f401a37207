import type { Context } from '../store/context.js';
import type { Change } from '../store/journal.js';
import { changing } from './changes.js';
import { withTags } from './lesson-lines.js';
import { homeName, type Library } from './library.js';
import { isSameKey, projectKeys } from './project-key.js';
import { withKey } from './skill-file.js';

/** The journal's kind for writing a project into a skill's frontmatter, and tags onto its lines. */
export const LABELLING = 'label';

/**
 * Gives each skill that is as we wrote it the key of its project, a remote that is newly known, no private name, and
 * the tags that it was written without.
 */
export function labelling(context: Context, { skills, machines }: Library): Change[] {
  const keys = projectKeys(context);
  return skills.flatMap((skill) => {
    const { name, project, key, record } = skill;
    const isGuess =
      project !== null && !key && !record && !machines.others.some((report) => report.skills[homeName(skill)]?.key);
    if (isGuess) return changing(LABELLING, `Noted the project of ${name}`, skill, {});
    if (!skill.ours || skill.edited || skill.pinned) return [];
    const local = project !== null && record?.project === project ? keys.keyOf(project) : undefined;
    const due = key ? keys.masked({ ...key, remote: key.remote ?? local?.remote }) : local;
    const edit = (text: string): string => {
      const tagged = record?.ties?.length ? withTags(text, skill) : text;
      return project === null || isSameKey(key, due) ? tagged : withKey(tagged, due);
    };
    const what = isSameKey(key, due) ? 'lessons' : 'project';
    return edit(skill.text) === skill.text ? [] : changing(LABELLING, `Noted the ${what} of ${name}`, skill, { edit });
  });
}
