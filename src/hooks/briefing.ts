import { join } from 'node:path';
import { unique } from '../common/collections.js';
import { isInside, makePrivateFolder, readTextIfPresent, writePrivate } from '../common/files.js';
import type { Library } from '../library/library.js';
import { newsRows } from '../runs/news.js';
import type { Context } from '../store/context.js';
import { listDeliveries } from '../store/deliveries.js';
import { placesOfProjects } from '../store/folders.js';
import { pauseFile } from '../store/schedule.js';
import { handoverFor } from './handover.js';
import { hintsFrom } from './hints.js';
import type { HookEvent } from './install.js';
import { hooksFolder, notesFolder } from './ledger.js';
import { type Lesson, lessonId, lessonsIn } from './lessons.js';

/** The scripts in `plugin/hooks/` say nothing when it is not the one that they know. */
const FORMAT = '1';

/** Writes the one file that the hooks read, and gives the events on which they have something to say. */
export function writeBriefing(context: Context, library: Library): HookEvent[] {
  const { db, paths, settings } = context;
  const on = settings.hooks;
  const lessons = on.lessons || on.hints ? lessonsIn(context, library.skills) : [];
  const projects = unique(lessons.flatMap(({ skill }) => skill.project ?? []));
  const start = on.lessons ? [null, ...projects].flatMap((project) => startRows(project, lessons)) : [];
  const hints = on.hints && lessons.length > 0 ? hintsFrom(lessons, listDeliveries(db, paths.library)) : [];
  const rows = [
    ['briefing', FORMAT, pauseFile(paths.stateDir)],
    ...folderRows(context, projects),
    ...start,
    ...hints.map(({ lesson, text, tool, needle, program }) => {
      return ['hint', lesson.skill.project ?? '', lesson.skill.name, lessonId(lesson), text, tool, needle, program];
    }),
    ...(on.news ? newsRows(context, library) : []),
  ];
  const text = rows.map((cells) => `${cells.map((cell) => JSON.stringify(cell).slice(1, -1)).join('\t')}\n`).join('');
  const path = briefingFile(context);
  makePrivateFolder(notesFolder(context));
  if (readTextIfPresent(path) !== text) writePrivate(path, text);

  // A hook costs a process each time, so none is registered before it has something to say.
  const events: [boolean, HookEvent][] = [
    [start.length > 0 || on.news, 'SessionStart'],
    [start.length > 0, 'SubagentStart'],
    [hints.some(({ tool }) => tool === 'command'), 'PostToolUseFailure'],
    [hints.some(({ tool }) => tool === 'command'), 'PostToolUse'],
    [hints.some(({ tool }) => tool !== 'command'), 'PostToolBatch'],
  ];
  return events.flatMap(([isNeeded, event]) => (isNeeded ? event : []));
}

/** The texts that the hook now looks for in a call's output. */
export function briefedNeedles(context: Context): string[] {
  const rows = (readTextIfPresent(briefingFile(context)) ?? '').split('\n').map((row) => row.split('\t'));
  return rows.flatMap((cells) => (cells[0] === 'hint' ? JSON.parse(`"${cells[6]}"`) : []));
}

function briefingFile(context: Context): string {
  return join(hooksFolder(context), 'briefing');
}

function startRows(project: string | null, lessons: Lesson[]): string[][] {
  const { heading, lines } = handoverFor(project, lessons);
  const rows = lines.map(({ lesson, text }) => ['line', project ?? '', lesson.skill.name, lessonId(lesson), text]);
  return rows.length > 0 ? [['heading', project ?? '', heading], ...rows] : [];
}

/** Another project's folder is named only where it lies inside one of these, and would be taken for it. */
function folderRows({ db }: Context, projects: string[]): string[][] {
  const all = projects.length > 0 ? placesOfProjects(db) : [];
  const own = all.filter(({ project }) => projects.includes(project));
  return all
    .filter((place) => projects.includes(place.project) || own.some(({ path }) => isInside(place.path, path)))
    .map(({ path, project }) => ['folder', path, project]);
}
