import type { LessonLine } from '../common/lesson.js';
import type { Context } from '../store/context.js';
import { listProposals, type ProposalState, type StoredProposal } from '../store/proposals.js';
import { getRecord, listRecords, type SkillRecord } from '../store/skills.js';
import { readSkillFolder } from './folder.js';
import { type LineOwner, statedLines, writtenLines } from './lesson-lines.js';
import {
  homeName,
  isPublished,
  type Library,
  type LibrarySkill,
  outsideSkill,
  readLibrary,
  rejectedFolder,
} from './library.js';
import { projectKeys } from './project-key.js';
import { parseSkillFile } from './skill-file.js';

/** What has become of a lesson that was written. */
export interface LessonPlace {
  /** `removed`: the person deleted its line or its skill by hand. */
  state: 'published' | 'waiting' | 'archived' | 'promoted' | 'rejected' | 'removed';
  /** Empty when only another machine knows of it. */
  skill: string;
}

/** A place, with the lesson as it was last stated there. A job's skill may state one in no single line. */
export interface PlacedLine extends LessonPlace {
  line?: LessonLine;
  project: string | null;
  /** The one that holds it, while it waits or after a no. */
  proposal?: StoredProposal;
}

/** By lesson id. A lesson that has a place is never written again. */
export function lessonPlaces(context: Context, library: Library = readLibrary(context)): Map<string, LessonPlace> {
  return new Map([...placedLines(context, library)].map(([id, { state, skill }]) => [id, { state, skill }]));
}

export function placedLines(context: Context, library: Library): Map<string, PlacedLine> {
  const { db, paths } = context;
  const places = new Map<string, PlacedLine>();
  const put = (lines: Iterable<string | LessonLine>, place: PlacedLine): void => {
    for (const line of lines) {
      if (typeof line === 'string') places.set(line, place);
      else places.set(line.id, { ...place, line });
    }
  };
  const stated = (text: string, owner: LineOwner): (string | LessonLine)[] =>
    [...statedLines(text, owner)].map(([id, line]) => line ?? id);
  // On another machine it was deleted or rejected, or it has yet to arrive from there.
  const { own, others } = library.machines;
  const reports = own && others.length > 0 ? [{ ...own, retired: {} }, ...others] : others;
  for (const { lessons, retired } of reports)
    put([...lessons, ...Object.keys(retired)], { skill: '', state: 'removed', project: null });
  // Each source overrules those before it, and the files have the last word.
  for (const record of listRecords(db, paths.library)) {
    const { name, rejected, promotedTo, carries = [] } = record;
    const state = rejected ? 'rejected' : promotedTo ? 'promoted' : 'removed';
    const lines = [...carries, ...writtenLines(record).toReversed()];
    if (lines.length > 0) put(lines, { skill: name, state, project: recordedProject(context, record) });
  }
  for (const skill of rejectedSkills(context))
    put(stated(skill.text, skill), { skill: homeName(skill), state: 'rejected', project: skill.project });
  const putSkills = (skills: LibrarySkill[]): void => {
    for (const skill of skills.toReversed()) {
      const state = isPublished(skill) ? 'published' : skill.status === 'draft' ? 'waiting' : 'archived';
      const lines = [...(skill.record?.carries ?? []), ...stated(skill.text, skill)];
      put(lines, { skill: homeName(skill), state, project: skill.project });
    }
  };
  putSkills(library.skills.filter(({ status }) => status === 'archived'));
  const proposals = listProposals(db, paths.library);
  const putProposals = (wanted: ProposalState, state: LessonPlace['state']): void => {
    for (const proposal of proposals.filter((each) => each.state === wanted)) {
      const { action, skills } = proposal;
      const place = { skill: skills[0] ?? '', state, proposal };
      if (action.do === 'add-lessons') put(action.lines, { ...place, project: action.project });
      if (action.do !== 'revise') continue;
      const skill = library.skills.find(({ name, record }) => name === place.skill && record?.ties);
      if (!skill) continue;
      const before = statedLines(skill.record?.written ?? '', skill);
      const lines = [...statedLines(action.content.body, skill).values()];
      put(
        lines.flatMap((line) => (line && !before.has(line.id) ? line : [])),
        { ...place, project: skill.project },
      );
    }
  };
  putProposals('open', 'waiting');
  putProposals('rejected', 'rejected');
  putSkills(library.skills.filter(({ status }) => status !== 'archived'));
  return places;
}

/** As they were when the person rejected them. */
export function rejectedSkills(context: Context): LibrarySkill[] {
  return readSkillFolder(rejectedFolder(context), 1).skills.flatMap((skill) => {
    const record = getRecord(context.db, context.paths.library, homeName(skill));
    if (!record?.rejected) return [];
    const outside = outsideSkill(skill, recordedProject(context, record, skill.text));
    const [kind, edited] = [record.kind ?? skill.kind, skill.text !== record.written];
    return { ...outside, kind, edited, record, status: 'archived', ours: true };
  });
}

/** The record of a skill that another database wrote leaves the project to the file's key. */
function recordedProject(
  context: Context,
  { project, written = '' }: SkillRecord,
  text: string = written,
): string | null {
  const key = project === null && parseSkillFile(text).key;
  return key ? projectKeys(context).nameOf(key) : project;
}

/** Lessons that the person has deleted, rejected or promoted on another machine. A model must not name them anew. */
export function retiredElsewhere(
  context: Context,
  { machines }: Library,
): { id: string; project: string | null; text: string }[] {
  const keys = projectKeys(context);
  return machines.others
    .flatMap(({ retired }) => Object.entries(retired))
    .flatMap(([id, { text, key }]) => (text ? { id, text, project: key ? keys.nameOf(key) : null } : []));
}
