import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { unique, uniqueBy } from '../common/collections.js';
import { isInside } from '../common/files.js';
import type { LessonLine } from '../common/lesson.js';
import { isToldAtStart } from '../common/lesson.js';
import { resolvePath } from '../common/paths.js';
import type { SkillLesson } from '../library/lesson-lines.js';
import type { Context } from '../store/context.js';
import { expandGlobs, foldPhrase, keysOf, parsePattern, parseUnless } from './match.js';
import { canStop, knownFolders, LIMITS, type Telling } from './told.js';

// The briefing is what the hooks read: rows of escaped cells, which the files in `plugin/hooks` describe.

/** A cell that is a list has a wildcard between its parts. */
export type BriefingRow = (string | string[])[];

/** A lesson as the hooks need it. Its words are read from `file`, a path in the plugin, when it is told. */
export interface Briefed extends Pick<Telling, 'told' | 'onError' | 'stops' | 'isPersons'> {
  line: LessonLine & Pick<SkillLesson, 'lacksId'>;
  project: string | null;
  skill: string;
  file: string;
  isJob: boolean;
}

/**
 * The briefing's files, by what is added to its name. For each moment one lists signs, of which an event must hold one
 * to be looked at. It is empty when there is nothing to say then.
 */
export function briefingFiles(rows: BriefingRow[]): [suffix: string, text: string][] {
  const limits = ['limits', ...[LIMITS.start, LIMITS.call, LIMITS.conversation].map(String)];
  const table = [['briefing-2'], limits, ...rows].map((cells) => cells.map(escaped));
  const firstCells = (...kinds: string[]): string[] =>
    table.flatMap(([kind = '', cell = '']) => (kinds.includes(kind) ? cell : []));
  // Every event holds a quote.
  const keys = (...kinds: string[]): string[] => firstCells(...kinds).map((cell) => cell.split(' ')[0] || '"');
  const ifAny = (kinds: string[], sign: string): string[] => (firstCells(...kinds).length > 0 ? [sign] : []);
  const signs = {
    start: ifAny(['lessons', 'lesson', 'late'], '"'),
    prompt: ifAny(['prompt'], '"'),
    before: keys('command', 'commit'),
    // A colour may lie within an error.
    after: [...firstCells('error'), ...keys('edit', 'needs-command', 'needs-file'), ...ifAny(['error'], '\\u')],
    batch: ifAny(['error'], '<tool_use_error>'),
  };
  const text = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
  return [
    ['', text(table.map((cells) => cells.join('\t')))],
    ...Object.entries(signs).map(([moment, all]): [string, string] => [
      `.${moment}`,
      // Signs pick lines, so every field of an event that is spread over several must get through.
      text(all.length > 0 ? unique([...all, '  "']) : []),
    ]),
  ];
}

/** The rows for this machine's library. */
export function libraryRows(context: Context, tellings: Telling[]): BriefingRow[] {
  const { paths, settings } = context;
  const briefed = tellings.map(({ lesson, why, ...telling }): Briefed => {
    const { project, name, path, kind } = lesson.skill;
    // The hook shares out the room at the start itself, since a line may have been edited by then.
    const told = telling.told || why?.kind === 'no-room';
    // From a library that is a link, `..` leads out of the folder that it links to.
    const file = relative(isInside(path, paths.library) ? paths.library : realpathSync(paths.library), path);
    return { ...telling, told, line: lesson, project, skill: name, file, isJob: kind !== 'lessons' };
  });
  if (briefed.length === 0) return [];
  const listed = settings.hooks.lessons ? briefed.filter(({ isJob }) => !isJob) : [];
  const folders = knownFolders(context);
  return [
    ...folders.map(({ path, project }) => ['folder', path, project]),
    ...settings.projects.exclude.flatMap((pattern) => pathRows('excluded', [excludedGlob(pattern, paths.home)])),
    ...uniqueBy(listed, ({ file }) => file).map(({ project, skill, file }) => ['lessons', project ?? '', skill, file]),
    ...lessonRows(briefed),
  ];
}

export function lessonRows(lessons: Briefed[]): BriefingRow[] {
  const rows = lessons.flatMap(({ line, project, skill, file, told, onError, stops, isPersons, isJob }) => {
    // Without its row, a line that has no tag would pass for a new one of the person's.
    if (!told && !onError && !(line.lacksId && line.author === 'harvested')) return [];
    const flags = {
      start: told && isToldAtStart(line),
      stops,
      person: isPersons,
      job: isJob,
    };
    const named = Object.entries(flags).flatMap(([flag, isSet]) => (isSet ? flag : []));
    const text = line.lacksId ? line.text : '';
    return [
      ['lesson', project ?? '', skill, file, line.id, named.join(' '), text],
      ...(told ? triggerRows(line) : []),
      ...(onError ? line.errors.map((error) => ['error', error]) : []),
    ];
  });
  const letters = unique(rows.flatMap(([kind, phrase]) => (kind === 'prompt' ? [...String(phrase)] : [])));
  const folds = letters.flatMap((letter) =>
    [letter.toUpperCase(), 'ς'].flatMap((other) =>
      letter > '~' && other !== letter && foldPhrase(other) === letter ? [['fold', other, letter]] : [],
    ),
  );
  return [...rows, ...folds];
}

function triggerRows(line: LessonLine): BriefingRow[] {
  const { trigger } = line;
  if (trigger.kind === 'prompt') return trigger.phrases.map((phrase) => ['prompt', foldPhrase(phrase)]);
  if (trigger.kind === 'command') {
    const { globs, patterns } = parseUnless(trigger.unless);
    return [
      ...trigger.patterns.map((pattern) => patternRow('command', pattern)),
      ...patterns.map((pattern) => patternRow('unless', pattern)),
      ...globs.map((glob) => ['unless-word', glob]),
    ];
  }
  if (trigger.kind !== 'edit') return [];
  const { command, file } = (canStop(line) && trigger.needs) || {};
  return [
    ...pathRows('edit', trigger.globs),
    ...(command || file ? [patternRow('commit', 'git commit')] : []),
    ...(command ? [patternRow('needs-command', command)] : []),
    ...(file ? pathRows('needs-file', [file]) : []),
  ];
}

function patternRow(kind: string, pattern: string): BriefingRow {
  const { keys, closed, env, leading, later } = parsePattern(pattern);
  const program = 5 + env.length;
  return [
    kind,
    keys.join(' '),
    closed ? '$' : '',
    `${program}`,
    `${program + leading.length}`,
    ...env,
    ...leading,
    ...later,
  ];
}

function pathRows(kind: string, globs: string[]): BriefingRow[] {
  return expandGlobs(globs).map((glob) => {
    const names = glob.split('/').map((name) => {
      if (name === '**') return '([^/]*/)*';
      return `${name.replace(/[[\](){}.+^$|]/g, '\\$&').replace(/\*+/g, '[^/]*')}/`;
    });
    return [kind, keysOf(glob).join(' '), `^${names.join('').slice(0, -1)}$`.split('?')];
  });
}

/** `projects.exclude` as a glob for `<folder>/.`, which also holds for a folder that was never stored. */
function excludedGlob(pattern: string, home: string): string {
  const folder = /^[~/]/.test(pattern) ? `/${resolvePath(pattern, home)}` : `**/${pattern.replace(/\/$/, '')}`;
  return `${folder}/${pattern.endsWith('/.') ? '.' : '**'}`.toLowerCase();
}

function escaped(cell: string | string[]): string {
  const parts = typeof cell === 'string' ? [cell] : cell;
  return parts.map((part) => JSON.stringify(part).slice(1, -1)).join('\\*');
}
