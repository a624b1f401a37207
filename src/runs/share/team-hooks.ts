import { join, relative } from 'node:path';
import { readTextIfPresent } from '../../common/files.js';
import { type TeamLesson, writeTeamHooks } from '../../hooks/team.js';
import { entriesOf, readSkillFolder } from '../../library/folder.js';
import { lessonsIn } from '../../library/lesson-lines.js';
import { outsideSkill } from '../../library/promoted.js';
import type { ProjectKey } from '../../library/skill-file.js';

/** Has a plugin tell the lessons of all its skills, those of earlier exports too. Gives the files that changed. */
export function writeHooks(plugin: string, stops: boolean): string[] {
  const lessons = readSkillFolder(join(plugin, 'skills'), 1).skills.flatMap((skill): TeamLesson[] => {
    if (skill.problem || skill.hidden || !canBePlaced(skill.key)) return [];
    const where = { skill: skill.name, file: relative(plugin, skill.path), remote: skill.key?.remote ?? null };
    return lessonsIn(outsideSkill(skill, null)).lessons.map(({ line: _, ...line }) => ({
      ...line,
      ...where,
      isJob: skill.kind !== 'lessons',
    }));
  });
  const folder = join(plugin, 'hooks');
  // A checkout may have turned the line ends into CRLF.
  const read = (path: string): string | undefined => readTextIfPresent(path)?.replaceAll('\r\n', '\n');
  const before = new Map(
    entriesOf(folder).flatMap((name) =>
      /\.\w+$|^briefing$/.test(name) ? [[join(folder, name), read(join(folder, name))]] : [],
    ),
  );
  if (lessons.length === 0 && !before.has(join(folder, 'briefing'))) return [];
  return writeTeamHooks(plugin, lessons, { stops }).filter((path) => read(path) !== before.get(path));
}

/** A teammate's hooks know a project by its remote alone. One that holds a private name is only a digest. */
export function canBePlaced(key: ProjectKey | undefined): boolean {
  return key === undefined || Boolean(key.remote?.includes('/'));
}
