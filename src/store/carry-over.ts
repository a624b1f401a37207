import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, unique, uniqueBy } from '../common/collections.js';
import { orNothing } from '../common/errors.js';
import {
  countConversations,
  holdsError,
  type Lesson,
  type LessonLine,
  type Sighting,
  type Trigger,
  toldText,
} from '../common/lesson.js';
import { codeSpans, listItems } from '../common/markdown.js';
import { patternFor } from '../common/shell/pattern.js';
import { queryJson } from './conversations.js';
import type { Database } from './database.js';
import { knownLibraries } from './forget.js';
import { mintId, saveLessons } from './lessons.js';
import { listProposals } from './proposals.js';
import { listRecords, type SkillRecord } from './skills.js';
import { listVerdicts, verdictsBehind } from './verdicts.js';

/** A candidate as version 0.1 stored it. */
interface Released extends Pick<Lesson, 'id' | 'kind' | 'project' | 'title' | 'commands' | 'foundBy'> {
  lesson?: string;
  phrases: string[];
  failure?: { needle?: string; command?: string; cure?: Lesson['cure'] };
  occurrences: Sighting[];
}

type Surveyed = Sighting & Pick<Lesson, 'kind' | 'project'> & { pattern: string; name: string };

/** Fewer characters turn up in output by chance. */
const MIN_ERROR = 12;

/** The part of migration 19 that SQL cannot do. It changes no file: a skill's ties go into its record. */
export function carryOver(db: Database): void {
  const counted = queryJson<Released>(db, 'SELECT json_group_array(json(data)) AS json FROM candidates');
  const judged = db
    .all<{ verdict: number; candidate: string }>('SELECT * FROM verdict_candidates ORDER BY verdict, position')
    .map(({ verdict, candidate }) => ({ verdict, old: JSON.parse(candidate) as Released }));
  // The last of each id wins, and a line was written from its candidate as that was then.
  const all = [...counted, ...loneSightings(db, counted), ...judged.map(({ old }) => old)];
  const lessons = new Map([...groupBy(all, ({ id }) => id)].map(([id, forms]) => [id, lessonFrom(forms)]));

  const marked = counted.map((now) => ({ now, marks: marksOf(now) }));
  for (const { verdict, old } of judged) {
    // Ids could change from one count to the next, and a verdict held for whatever had the same evidence.
    const own = [...marksOf(old)];
    const successors = marked.filter(
      ({ now, marks }) =>
        now.kind === old.kind && 2 * own.filter((mark) => marks.has(mark)).length > Math.max(own.length, 1),
    );
    const ids = counted.some(({ id }) => id === old.id) ? [] : successors.map(({ now }) => now.id);
    for (const id of [old.id, ...ids])
      db.run(
        'INSERT OR IGNORE INTO verdict_lessons VALUES (?, ?, ?)',
        verdict,
        id,
        countConversations(old.occurrences),
      );
  }

  const carried = new Set(knownLibraries(db).flatMap((library) => tieSkills(db, library, lessons)));
  const hold = {
    kind: 'unconfirmed' as const,
    reason: 'An earlier version found it, and it has not been confirmed since.',
  };
  saveLessons(
    db,
    [...lessons.values()].map((lesson) => {
      if (carried.has(lesson.id)) return { ...lesson, carriedOver: true };
      // Counting drops what it cannot find again, and it cannot find what only the model saw.
      const isModels = lesson.foundBy === 'survey' && lesson.kind !== 'pitfall';
      return { ...lesson, foundBy: isModels ? 'survey' : 'counting', hold };
    }),
  );
}

function marksOf({ kind, occurrences }: Released): Set<string | undefined> {
  return new Set(occurrences.map(({ episode, events }) => (kind === 'pitfall' ? events[0] : episode)));
}

/** What the survey had seen too seldom to make a candidate of. */
function loneSightings(db: Database, counted: Released[]): Released[] {
  const cited = new Set(counted.flatMap(({ occurrences }) => occurrences.map(({ events }) => events.join())));
  const sightings = queryJson<Surveyed>(
    db,
    `SELECT json_group_array(json_set(s.data, '$.project', nullif(f.project, ''))) AS json FROM surveyed_sightings s
     JOIN conversations c ON c.key = s.conversation LEFT JOIN folders f ON f.path = c.folder`,
  );
  return [...groupBy(sightings, ({ project, pattern }) => `${project} ${pattern}`)].flatMap(([key, occurrences]) => {
    const { kind, project, name } = occurrences.at(-1) as Surveyed;
    if (occurrences.some(({ events }) => cited.has(events.join()))) return [];
    return { id: mintId(key), kind, project, title: name, commands: [], phrases: [], foundBy: 'survey', occurrences };
  });
}

function lessonFrom(forms: Released[]): Lesson {
  const { id, kind, project, title, lesson, commands, phrases, failure, foundBy } = forms.at(-1) as Released;
  const errors = unique(forms.flatMap((form) => form.failure?.needle ?? [])).filter(
    ({ length }) => length >= MIN_ERROR,
  );
  const cure = failure?.cure && { how: failure.cure.how, commands: failure.cure.commands };
  const failing = failure?.command;
  const pattern =
    cure?.how === 'instead' &&
    failing &&
    patternFor(failing.replace(/<[\w -]+>/g, 'ANY_WORD'))?.replace(/["']?ANY_WORD["']?/g, '*');
  let trigger: Trigger = { kind: errors.length > 0 ? 'output' : 'start' };
  if (kind === 'request' && phrases.length > 0) trigger = { kind: 'prompt', phrases };
  // A cure that only adds words must not be met by the trigger.
  if (pattern)
    trigger = {
      kind: 'command',
      patterns: [cure.commands.some((one) => one.includes(`${failing} `)) ? `${pattern} $` : pattern],
    };
  const evidence = uniqueBy(
    forms.flatMap(({ occurrences }) => occurrences),
    ({ episode }) => episode,
  );
  const advice = lesson ?? title;
  const shownAsWrong = failing ? [failing] : undefined;
  return {
    id,
    project,
    kind,
    author: 'harvested',
    foundBy,
    title,
    advice,
    trigger,
    errors,
    failing,
    cure,
    commands,
    shownAsWrong,
    evidence,
  };
}

/** Gives the ids of the lessons that the library's skills were written from. */
function tieSkills(db: Database, library: string, lessons: Map<string, Lesson>): string[] {
  const records = listRecords(db, library);
  const proposals = listProposals(db, library);
  const verdicts = listVerdicts(db, library);
  const journal = db
    .all<{ id: number; steps: string }>('SELECT id, steps FROM journal WHERE library = ?', library)
    .map(({ id, steps }) => ({
      id,
      steps: JSON.parse(steps) as { do: string; before?: SkillRecord; after?: SkillRecord }[],
    }));
  const versions = groupBy(
    [
      ...records,
      ...journal.flatMap(({ steps }) =>
        steps.flatMap((step) => (step.do === 'record' ? [step.before ?? [], step.after ?? []].flat() : [])),
      ),
    ],
    ({ name }) => name,
  );
  const toldAtStart = new Set(
    db.all<{ lesson: string }>("SELECT lesson FROM deliveries WHERE via = 'start'").map(({ lesson }) => lesson),
  );
  const idsOf = (name: string): string[] =>
    unique(verdictsBehind(name, verdicts).flatMap(({ lessons }) => lessons.map(({ id }) => id)));

  for (const [name, copies] of versions) {
    const family = new Set([name]);
    const bodies = proposals.flatMap(({ action, skills }) => {
      if (skills[0] !== name || (action.do !== 'revise' && action.do !== 'merge') || !action.content) return [];
      for (const other of skills) family.add(other);
      return action.content.body;
    });
    for (const member of family)
      for (const record of records) if (record.mergedInto === member) family.add(record.name);
    const sources = [...family].flatMap(idsOf).flatMap((id) => lessons.get(id) ?? []);
    const texts = unique([...copies.flatMap(({ written }) => written ?? []), ...bodies]);
    const isList = copies.some(({ kind }) => kind === 'lessons');
    // A revision of an edited skill holds the person's lines too.
    const typed =
      bodies.length > 0 ? toldText(orNothing(() => readFileSync(join(library, name, 'SKILL.md'), 'utf8')) ?? '') : '';
    const isOurs = (text: string): boolean =>
      !typed.includes(text) || copies.some(({ written = '' }) => toldText(written).includes(text));
    const found = texts.flatMap((text) => tiesIn(text, sources, isList)).filter(({ text }) => isOurs(text));
    const ties = uniqueBy(found, ({ text }) => text).map(({ text, lesson }): LessonLine => {
      const line = { id: mintId(`${name} ${text}`), author: 'harvested' as const, errors: [], text, stops: false };
      if (!lesson) return { ...line, trigger: { kind: 'start' } };
      const { id, trigger, errors } = lesson;
      const atStart = isList || toldAtStart.has(id);
      if (trigger.kind === 'command') return { ...line, id, trigger, errors, ...(atStart && { atStart }) };
      return { ...line, id, errors, trigger: atStart ? { kind: 'start' } : trigger };
    });
    // Its backtest reaches a line only while the two say the same.
    for (const { text, lesson } of found.toReversed()) if (lesson) lesson.advice = text;
    const carries = idsOf(name).filter((id) => !ties.some((tie) => tie.id === id));
    for (const copy of copies) if (copy.written) Object.assign(copy, { ties, carries });
  }
  // The journal's copies change alike, or its entries could no longer be undone.
  for (const { id, steps } of journal) db.run('UPDATE journal SET steps = ? WHERE id = ?', JSON.stringify(steps), id);
  for (const record of records)
    db.run('UPDATE skills SET data = ? WHERE library = ? AND name = ?', JSON.stringify(record), library, record.name);
  return records.flatMap(({ name }) => idsOf(name));
}

/** A line states a lesson if it holds its error, its very sentence or its cure. In a list, any other line is one too. */
function tiesIn(skill: string, lessons: Lesson[], isList: boolean): { text: string; lesson?: Lesson }[] {
  const lines = listItems(skill)
    .filter(({ section }) => !section.startsWith('verif'))
    // A job's step may cure its pitfall, but told alone it would be an order.
    .map(({ text, section }) => ({
      text: toldText(text),
      standsAlone: isList || section.startsWith('pitfall'),
      lesson: undefined as Lesson | undefined,
    }));
  const signs: ((line: (typeof lines)[number], lesson: Lesson) => boolean)[] = [
    ({ text }, { errors }) => holdsError(text, errors),
    ({ text }, { advice }) => advice.length >= MIN_ERROR && text.includes(advice),
    ({ text, standsAlone }, { cure }) => standsAlone && !!cure?.commands.every((one) => codeSpans(text).includes(one)),
  ];
  for (const isSign of signs) {
    for (const lesson of lessons.filter((one) => !lines.some((line) => line.lesson === one))) {
      const fitting = lines.filter((line) => !line.lesson && isSign(line, lesson));
      const line = fitting.find(({ standsAlone }) => standsAlone) ?? fitting[0];
      if (line) line.lesson = lesson;
    }
  }
  return lines.filter(({ lesson }) => lesson || isList);
}
