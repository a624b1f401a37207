import { existsSync, rmSync } from 'node:fs';
import { unique } from '../../common/collections.js';
import { writeWhole } from '../../common/files.js';
import { type Lesson, toldText } from '../../common/lesson.js';
import { copiesOf, eraseSkill, isAsWritten, shelveSkill } from '../../library/erase.js';
import { withLibrary } from '../../library/journal.js';
import { NONE_YET, taggedLines, withLine } from '../../library/lesson-lines.js';
import { lessonPlaces } from '../../library/lesson-places.js';
import { conflictsFolder, homeName, readLibrary } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import { listFailures } from '../../store/failures.js';
import * as store from '../../store/forget.js';
import { listLessons } from '../../store/lessons.js';
import { listRecords, type SkillRecord, setRecord } from '../../store/skills.js';
import { listVerdicts, type Verdict, verdictsBehind } from '../../store/verdicts.js';
import { keepRejection, type Touched, wordless } from './lessons.js';
import type { ForgetTarget } from './target.js';

/** `archived`: it would be kept, but its project is gone, and it must not be offered in every other. */
export interface SkillFate {
  name: string;
  library: string;
  fate: 'erased' | 'kept' | 'archived';
  /** Why it is not erased. */
  reason?: string;
  /** The lessons whose lines are taken out of a skill that is kept. */
  erasedLessons?: string[];
}

/** What one library holds that was made from the target. */
export interface Made {
  skills: SkillFate[];
  verdicts: Verdict[];
  /** Every skill whose earlier or proposed texts may retell it, and drafts that never became one. */
  names: string[];
  /** The touched lessons that a skill goes on stating. */
  staying: string[];
  /** All that the person has said no to. */
  rejected: Lesson[];
}

export function madeFrom(context: Context, target: ForgetTarget, touched: Touched[], keepSkills: boolean): Made {
  const { db, paths } = context;
  const ids = new Set(target.conversations.map(({ id }) => id));
  const lessons = new Map(touched.map((one) => [one.lesson.id, one]));
  const records = recordsWithFiles(context, target);
  const verdicts = listVerdicts(db, paths.library);
  const citing = verdicts.filter(
    (verdict) =>
      verdict.project === target.project ||
      verdict.alsoCites.some((id) => ids.has(id)) ||
      verdict.lessons.some(({ id }) => lessons.has(id)),
  );
  const patched = listFailures(db, paths.library).filter(
    ({ conversation, episodes, patches }) =>
      patches.length > 0 && (ids.has(conversation) || episodes.some((one) => ids.has(one.conversation))),
  );
  const writtenBy = (name: string): Verdict[] => verdictsBehind(name, verdicts);
  const isRetold = ({ name, job = '' }: SkillRecord): boolean =>
    lessons.has(job) ||
    writtenBy(name).some((verdict) => citing.includes(verdict)) ||
    patched.some(({ skill, state }) => skill === name && state === 'patched');

  const staying: string[] = [];
  const skills = records.flatMap((record): SkillFate | [] => {
    const { name, written = '' } = record;
    const family = mergedWith(record, records);
    const tags = taggedLines(written);
    const losesProject = record.project === target.project;
    // A skill of lessons is nothing but its lines. A job's skill was written whole from its evidence.
    // So was whatever version 0.1 wrote.
    const isCarried = [...(record.carries ?? []), ...(record.ties ?? []).map(({ id }) => id)].some((id) =>
      lessons.has(id),
    );
    const isLines = record.kind === 'lessons' && !isCarried && (tags.size > 0 || written.includes(NONE_YET));
    const goesWhole = losesProject || (!isLines && family.some(isRetold));
    const carried = isLines ? [] : [record.job ?? '', ...writtenBy(name).flatMap(idsOf)];
    const stated = unique([...tags.keys(), ...carried]).filter((id) => lessons.has(id));
    if (!goesWhole && stated.length === 0) return [];

    const skill = { name, library: paths.library };
    const teaches = goesWhole && !losesProject && [...tags.values()].some((line) => line?.author === 'person');
    const reason = whySpared(context, record, keepSkills) ?? (teaches ? 'it holds what you taught' : undefined);
    if (reason) {
      staying.push(...stated);
      return { ...skill, fate: losesProject && !record.promotedTo ? 'archived' : 'kept', reason };
    }
    const isPublished = (record.publishedAt !== undefined || !record.waits) && !record.rejected;
    const going = stated.filter((id) => !(isPublished && lessons.get(id)?.isSupported));
    if (goesWhole || (isLines && going.length === tags.size)) return { ...skill, fate: 'erased' };
    staying.push(...stated.filter((id) => !going.includes(id)));
    return { ...skill, fate: 'kept', reason: 'other conversations support what is left', erasedLessons: going };
  });
  const drafts = citing.flatMap(({ skill, outcome }) => (outcome !== 'duplicate' && skill) || []);
  const places = lessonPlaces(context);
  const rejectedJobs = records.flatMap(({ rejected, job }) => (rejected && job) || []);
  return {
    skills,
    verdicts: unique([...citing, ...skills.flatMap(({ name, fate }) => (fate === 'erased' ? writtenBy(name) : []))]),
    names: unique([...skills.map(({ name }) => name), ...drafts, ...patched.flatMap(({ skill }) => skill ?? [])]),
    staying,
    rejected: listLessons(db).filter(
      ({ id }) => rejectedJobs.includes(id) || ['rejected', 'removed'].includes(places.get(id)?.state ?? ''),
    ),
  };
}

/** The files go first: until the records do, a second try finds the same things. */
export async function eraseMade(context: Context, target: ForgetTarget, made: Made, going: Touched[]): Promise<void> {
  const erase = (): void => {
    for (const { name, fate, erasedLessons } of made.skills) {
      if (fate === 'erased' || erasedLessons?.length)
        rmSync(conflictsFolder(context, name), { recursive: true, force: true });
      for (const copy of copiesOf(context, name)) {
        if (fate === 'erased') eraseSkill(copy);
        if (fate === 'archived') shelveSkill(context, copy);
        if (erasedLessons?.length) writeWhole(copy.path, withoutLines(copy.text, erasedLessons));
      }
    }
    context.db.transaction(() => eraseRecords(context, target, made, going));
  };
  if (made.skills.length > 0 && existsSync(context.paths.library)) await withLibrary(context, erase);
  else erase();
}

/** Of a skill that another database wrote, or one that is lost, only the file gives the project and the kind. */
function recordsWithFiles(context: Context, target: ForgetTarget): SkillRecord[] {
  const records = new Map(listRecords(context.db, context.paths.library).map((record) => [record.name, record]));
  for (const skill of readLibrary(context).skills.filter(({ ours }) => ours)) {
    const name = homeName(skill);
    const stored = records.get(name);
    if (!stored && skill.project !== target.project) continue;
    const [project, kind] = [stored?.project ?? skill.project, skill.kind === 'lessons' ? skill.kind : stored?.kind];
    records.set(name, { ...(stored ?? skill.record), name, project, kind });
  }
  return [...records.values()];
}

/** The skill, and those that share its text through merges. */
function mergedWith(record: SkillRecord, records: SkillRecord[]): SkillRecord[] {
  const family = new Set([record]);
  for (const { name, mergedInto } of family) {
    for (const other of records) if (other.mergedInto === name || other.name === mergedInto) family.add(other);
  }
  return [...family];
}

function whySpared(context: Context, record: SkillRecord, keepSkills: boolean): string | undefined {
  if (record.promotedTo) return `you promoted it to ${record.promotedTo}`;
  const copies = copiesOf(context, record.name);
  if (copies.length === 0) return undefined;
  if (keepSkills) return '--keep-skills';
  if (copies.some((copy) => !isAsWritten(copy, record.written))) return 'you edited it';
  return record.pinned || copies.some((copy) => copy.pinned) ? 'you pinned it' : undefined;
}

function eraseRecords(context: Context, target: ForgetTarget, made: Made, going: Touched[]): void {
  const { db, paths } = context;
  const { skills, verdicts, names, rejected } = made;
  const records = new Map(listRecords(db, paths.library).map((record) => [record.name, record]));
  for (const { name, fate, erasedLessons = [] } of skills) {
    const record = records.get(name);
    if (fate !== 'kept' || !record || record.project === target.project) records.delete(name);
    else {
      const written = record.written && withoutLines(record.written, erasedLessons);
      // Our copy of an edited skill may hold what the person took out.
      const isCopy = copiesOf(context, name).some((copy) => isAsWritten(copy, written));
      const ties = record.ties?.filter(({ text }) =>
        copiesOf(context, name).some((copy) => toldText(copy.text).includes(text)),
      );
      records.set(name, { ...record, ties, written: isCopy ? written : undefined });
    }
    setRecord(db, paths.library, name, records.get(name));
  }
  const ids = new Set(target.conversations.map(({ id }) => id));
  const gone = going.map(({ lesson }) => lesson.id);
  for (const verdict of verdicts) {
    const { id, project, outcome, skill, alsoCites } = verdict;
    const isWritten = outcome === 'written' || outcome === 'revised';
    const holds = project !== target.project && (!isWritten || records.has(skill ?? ''));
    const [left, cited] = [
      idsOf(verdict).filter((one) => !gone.includes(one)),
      alsoCites.filter((one) => !ids.has(one)),
    ];
    store.reduceVerdict(db, id, holds ? left : [], cited);
  }
  store.deleteProposedLessons(db, paths.library, gone, target.project);
  store.deleteSkillHistory(db, paths.library, names);
  const erased = names.filter((name) => !records.has(name));
  store.deleteSkillTraces(db, paths.library, erased);

  const places = lessonPlaces(context);
  for (const lesson of rejected.filter(({ id }) => !places.has(id))) {
    const others = going.find((one) => one.lesson.id === lesson.id)?.others;
    if (others?.length !== 0) keepRejection(context, others ? wordless(lesson) : lesson);
  }
}

function withoutLines(text: string, lessons: string[]): string {
  return lessons.reduce((left, id) => withLine(left, id), text);
}

function idsOf({ lessons }: Verdict): string[] {
  return lessons.map(({ id }) => id);
}
