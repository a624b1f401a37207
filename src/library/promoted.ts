import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { uniqueBy } from '../common/collections.js';
import { isInside } from '../common/files.js';
import type { Context } from '../store/context.js';
import { placesOfProjects } from '../store/folders.js';
import { listRecords } from '../store/skills.js';
import { isLink } from './disk.js';
import { readSkillFolder } from './folder.js';
import { lessonsIn, type SkillLesson } from './lesson-lines.js';
import { type Library, outsideSkill } from './library.js';
import { lineMark } from './machines.js';
import { projectKeys } from './project-key.js';

/** The lessons of skills that any machine has promoted, as they now stand in this machine's checkouts. */
export function promotedLessons(context: Context, { machines }: Library): SkillLesson[] {
  const { db, paths } = context;
  const records = listRecords(db, paths.library).filter(({ promotedTo }) => promotedTo);
  const elsewhere = machines.others.flatMap(({ promoted }) => Object.entries(promoted));
  if (records.length + elsewhere.length === 0) return [];
  const keys = projectKeys(context);
  const places = placesOfProjects(db).sort((a, b) => b.path.length - a.path.length);
  const promoted = [
    ...records.map(({ name, kind, promotedTo = '' }) => {
      const project = places.find(({ path }) => isInside(promotedTo, path))?.project;
      return { name, kind, project, folders: [promotedTo] };
    }),
    ...elsewhere.map(([name, key]) => ({ name, kind: undefined, project: keys.nameOf(key), folders: [] })),
  ];
  const vouched = new Set(machines.all.flatMap(({ ownLines }) => ownLines));
  return uniqueBy(promoted, ({ name }) => name).flatMap(({ name, kind, project, folders }) => {
    const checkouts = places.filter((place) => place.project === project).toReversed();
    const folder = [...folders, ...checkouts.map(({ path }) => join(path, '.claude', 'skills', name))].find(
      (each) => existsSync(each) && !isLink(each),
    );
    const [skill] = folder ? readSkillFolder(folder, 0).skills : [];
    if (!skill || !project || skill.problem || skill.hidden) return [];
    const lines = skill.text.split('\n');
    // Anyone who commits to the repository can change a line, and then it is only told.
    return lessonsIn(outsideSkill({ ...skill, kind: skill.kind ?? kind }, project)).lessons.map((lesson) => ({
      ...lesson,
      stops: lesson.stops && vouched.has(lineMark(name, lines[lesson.line - 1] ?? '')),
    }));
  });
}
