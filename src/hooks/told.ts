import { isDeepStrictEqual } from 'node:util';
import { memoised, unique } from '../common/collections.js';
import { countConversations, isToldAtStart, type Lesson, type LessonLine } from '../common/lesson.js';
import { redactSecrets } from '../common/redact/redact.js';
import { DAY_MS } from '../common/time.js';
import { lessonsIn, publishedLessons, type SkillLesson, writtenLines } from '../library/lesson-lines.js';
import { isPublished, type Library, type LibrarySkill } from '../library/library.js';
import { promotedLessons } from '../library/promoted.js';
import { folderPlacer } from '../logs/projects/choice.js';
import type { Context } from '../store/context.js';
import { placesOfProjects } from '../store/folders.js';
import { listLessons } from '../store/lessons.js';
import { triggerProblem } from './match.js';

/** What the hooks do with a published lesson. */
export interface Telling {
  lesson: SkillLesson;
  /** At its trigger. */
  told: boolean;
  /** Why it is not. */
  why?: {
    kind: 'setting' | 'no-room' | 'expired' | 'contradicted' | 'bad-trigger' | 'no-folder' | 'secret';
    text: string;
  };
  /** When a call prints one of its errors, which may be so even if it is not told at its trigger. */
  onError: boolean;
  stops: boolean;
  /** The person taught it, or has edited its line. */
  isPersons: boolean;
  /** For a lesson that holds everywhere: the projects at whose start there is no room for it. */
  crowdedOutIn: string[];
}

/** In characters. The person's own lessons, and stops, are given past the limit of a conversation. */
export const LIMITS = { start: 970, call: 700, conversation: 2000 };
const RECENT_MS = 90 * DAY_MS;

/** Every published lesson, in the order in which the hooks give them room. */
export function whatIsTold(context: Context, library: Library): Telling[] {
  const lessons = [...publishedLessons(library), ...promotedLessons(context, library)];
  if (lessons.length === 0) return [];
  const on = context.settings.hooks;
  const stored = new Map(listLessons(context.db, context.asOf).map((lesson) => [lesson.id, lesson]));
  const here = new Set(knownFolders(context).map(({ project }) => project));
  const writtenIn = memoised((skill: LibrarySkill) => writtenLines(skill.record));

  const judge = (lesson: SkillLesson): Telling => {
    const { skill, line: _, lacksId: __, ...line } = lesson;
    const { author, hold } = stored.get(line.id) ?? {};
    const written = writtenIn(skill).filter(({ id }) => id === line.id);
    const isPersons =
      [line.author, author].includes('person') ||
      (written.length > 0 && !written.some((one) => isDeepStrictEqual(one, line)));
    const silent = { lesson, told: false, onError: false, stops: false, isPersons, crowdedOutIn: [] };
    if (redactSecrets(line.text) !== line.text) {
      return { ...silent, why: { kind: 'secret', text: `${skill.path}, line ${lesson.line}, holds a secret` } };
    }
    if (!isPersons && (hold?.kind === 'expired' || hold?.kind === 'contradicted')) {
      return { ...silent, why: { kind: hold.kind, text: hold.reason } };
    }
    if (skill.project !== null && !here.has(skill.project)) {
      return { ...silent, why: { kind: 'no-folder', text: `${skill.project} has no known folder on this machine` } };
    }
    const onError = on.hints && line.errors.length > 0;
    const problem = triggerProblem(line);
    if (problem)
      return { ...silent, onError, why: { kind: 'bad-trigger', text: `its trigger cannot work: ${problem}` } };
    // Whoever has turned off both kinds of telling wants no stops either.
    const stops = on.stops && (on.lessons || on.hints) && canStop(line);
    const setting = line.trigger.kind === 'command' || line.trigger.kind === 'output' ? 'hints' : 'lessons';
    if (on[setting] || (stops && setting === 'hints')) return { ...silent, told: true, onError, stops };
    return { ...silent, onError, why: { kind: 'setting', text: `hooks.${setting} is off` } };
  };

  const weightOf = memoised((id: string) => recentConversations(stored.get(id)));
  const tellings = lessons
    .map(judge)
    .map((telling) => (on.lessons ? telling : { ...telling, lesson: { ...telling.lesson, atStart: false } }))
    .sort((a, b) => Number(b.isPersons) - Number(a.isPersons) || weightOf(b.lesson.id) - weightOf(a.lesson.id));
  shareOutStart(tellings.filter(({ told, lesson }) => told && isToldAtStart(lesson)));
  return tellings;
}

/** Each mistake in the tag of a published lesson, with its file and line. */
export function triggerMistakes({ skills }: Library): string[] {
  return skills.filter(isPublished).flatMap((skill) => {
    const { lessons, problems } = lessonsIn(skill);
    const unworkable = lessons.flatMap((lesson) => {
      const problem = triggerProblem(lesson);
      return problem ? `${skill.path}, line ${lesson.line}: its trigger cannot work: ${problem}.` : [];
    });
    return [...problems.map(({ message }) => message), ...unworkable];
  });
}

export function canStop({ stops, trigger }: LessonLine): boolean {
  return stops && (trigger.kind === 'command' || (trigger.kind === 'edit' && trigger.needs !== undefined));
}

/** The project is empty for a folder that the settings leave out. */
export function knownFolders(context: Context): { path: string; project: string }[] {
  const { include, exclude } = context.settings.projects;
  const place = include.length + exclude.length > 0 ? folderPlacer(context) : undefined;
  return placesOfProjects(context.db).map(({ path, project }) => ({
    path,
    project: place?.(path).refusal === 'excluded' ? '' : project,
  }));
}

/** Counted back from its own last sighting: a lesson that works stops being seen, and must not lose its place for that. */
function recentConversations(lesson: Lesson | undefined): number {
  const since = (lesson?.evidence.at(-1)?.at ?? 0) - RECENT_MS;
  const count = countConversations(lesson?.evidence.filter(({ at }) => at > since) ?? []);
  // A workflow's evidence is mostly of the agent getting it right.
  return lesson?.kind === 'workflow' ? count / 3 : count;
}

/** As `tell.awk` does, on the lines as they now stand. */
function shareOutStart(tellings: Telling[]): void {
  for (const project of unique([...tellings.map(({ lesson }) => lesson.skill.project), null])) {
    let room = LIMITS.start;
    for (const telling of tellings) {
      const { text, skill } = telling.lesson;
      if (skill.project !== null && skill.project !== project) continue;
      const size = [...`\n- ${text}${skill.kind === 'lessons' ? '' : ` (See the skill ${skill.name}.)`}`].length;
      if (size <= room) room -= size;
      else if (project !== null && skill.project === null) telling.crowdedOutIn.push(project);
      else if (!telling.lesson.atStart)
        Object.assign(telling, { told: false, why: { kind: 'no-room', text: 'there is no room at the start' } });
    }
  }
}
