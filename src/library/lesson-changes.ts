import { isDeepStrictEqual } from 'node:util';
import type { LessonLine } from '../common/lesson.js';
import { withPlainStandIns } from '../common/private-names.js';
import { counted, cut, oneLine } from '../common/text/cut.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import type { Change } from '../store/journal.js';
import { addProposal } from '../store/proposals.js';
import { hasRisk, type Wait } from '../store/skills.js';
import { changing } from './changes.js';
import { currentPath } from './folder.js';
import { labelSkills, withLibrary } from './journal.js';
import { NONE_YET, statedLines, taggedLines, withLine, withLines } from './lesson-lines.js';
import { taggedText } from './lesson-tag.js';
import { isPublished, type Library, type LibrarySkill, readLibrary } from './library.js';
import { isPeers, lineMark } from './machines.js';
import { freeName } from './names.js';
import { privateNames } from './project-key.js';
import { adding } from './publish.js';

/** A project's skill of lessons, or the job's `skill` while that is published. */
export interface Target {
  project: string | null;
  skill?: string;
  /** On the person's word, so in a skill that is told from: no draft, and none that is pinned or hidden. */
  atOnce?: boolean;
}

/** Where lessons went. */
export interface Added {
  skill: string;
  /** None while they are only proposed. */
  path?: string;
  isNewSkill: boolean;
  status: 'published' | 'waiting';
  /** The proposal that holds them. */
  proposal?: string;
}

const EMPTY_BODY = `# Lessons

## Procedure

${NONE_YET}

## Pitfalls

${NONE_YET}

## Verification

A lesson has worked when its error or its correction does not come again.`;

/**
 * Adds lessons to their project's skill of lessons, which is made if need be. With any `waits` they go into a draft or a
 * proposal instead. A risky lesson always waits alone, so that a yes to the others is no yes to it.
 */
export async function addLessons(context: Context, target: Target, lines: LessonLine[], waits: Wait[]): Promise<Added> {
  const added = await withLibrary(context, (commit, library): Added => {
    const { project } = target;
    const skill = lessonsSkill(library, target);
    const isRisky = hasRisk(waits);
    const isDraft = skill?.status === 'draft';
    const reasons = [...waits.map(({ detail }) => detail), ...(skill && !target.atOnce ? objectionsTo(skill) : [])];
    if (isRisky || (skill && !isDraft && reasons.length > 0)) {
      const name = skill?.name ?? nameFor(context, project);
      const proposal = {
        kind: isRisky ? 'lesson' : 'revision',
        subject: `add ${digest(lines.map(({ id }) => id).join())}`,
        skills: [name],
        title: additionTitle(lines, name),
        reason: reasons.join(' '),
        action: { do: 'add-lessons', ...target, lines } as const,
      };
      const id = addProposal(context.db, context.paths.library, proposal, context.now());
      return { skill: name, isNewSkill: !skill, status: 'waiting', proposal: id };
    }
    const change = addingLessons(context, library, target, lines, waits);
    commit(change);
    const made = lessonsSkill(context.dryRun ? library : readLibrary(context), target);
    const status = isDraft || waits.length > 0 ? 'waiting' : 'published';
    return { skill: change.skills[0] ?? '', path: made?.path, isNewSkill: !skill, status };
  });
  return added.path ? { ...added, path: currentPath(added.path) } : added;
}

export function additionTitle(lines: LessonLine[], skill: string): string {
  return `Add ${lines.length === 1 ? `"${cut(lines[0]?.text ?? '', 70)}"` : counted(lines.length, 'lesson')} to ${skill}`;
}

export function addingLessons(
  context: Context,
  library: Library,
  target: Target,
  lines: LessonLine[],
  waits: Wait[] = [],
): Change {
  const { project } = target;
  const skill = lessonsSkill(library, target);
  if (skill) {
    const fresh = (text: string): LessonLine[] => lines.filter(({ id }) => !statedLines(text, skill).has(id));
    const summary = `Added ${counted(lines.length, 'lesson')} to ${skill.name}`;
    return changing('revise', summary, skill, { edit: (text) => withLines(text, fresh(text)) });
  }
  const where = project ? `in ${oneLine(project).replace(/[<>@$`]/g, '')}` : 'in every project';
  const description = `Known mistakes and standing rules ${where}. Use when a command fails unexpectedly, or when asked how work is done here.`;
  const body = withLines(EMPTY_BODY, lines);
  const job = `lessons:${project ?? ''}`;
  const name = nameFor(context, project, lessonsSkill(library, { project }) ? 'rules' : 'lessons');
  return adding(context, { name, description, body, project, kind: 'lessons', job }, waits);
}

/** Brings published lines up to date. One that the person has changed, or whose skill is pinned, stays as it is. */
export function updateLessons(context: Context, lines: LessonLine[]): Promise<LessonLine[]> {
  return withLibrary(context, (commit, library) => {
    const { skills, machines } = context.dryRun ? library : labelSkills(context, commit, library);
    return skills.flatMap((skill) => {
      if (!skill.ours || skill.pinned || skill.status === 'archived') return [];
      const [now, written] = [taggedLines(skill.text), taggedLines(skill.record?.written ?? '')];
      const due = lines.flatMap((wanted) => {
        const current = now.get(wanted.id);
        // Only the person's yes lets an edit lesson stop a commit, and an update does not take it back.
        const line = current?.trigger.kind === 'edit' && current.stops ? { ...current, text: wanted.text } : wanted;
        const isOurs = current?.author === 'harvested' && isDeepStrictEqual(current, written.get(line.id));
        // Each machine has its own history, and two would keep changing a line back.
        const mark = current ? lineMark(skill.name, `- ${taggedText(current)}`) : '';
        if (isPeers(machines, mark) && !machines.own?.ownLines.includes(mark)) return [];
        return isOurs && withLine(skill.text, line.id, line) !== skill.text ? line : [];
      });
      if (due.length === 0) return [];
      const edit = (text: string): string => due.reduce((edited, line) => withLine(edited, line.id, line), text);
      commit(changing('revise', `Updated ${counted(due.length, 'lesson')} of ${skill.name}`, skill, { edit }));
      return due;
    });
  });
}

/** Replaces one lesson's line or, with no `line`, takes it out. */
export function changingLesson(
  kind: string,
  summary: string,
  skill: LibrarySkill,
  id: string,
  line?: LessonLine,
): Change {
  const ties = skill.record?.ties?.filter((tie) => tie.id !== id);
  return changing(kind, summary, skill, { edit: (text) => withLine(text, id, line, skill), record: { ties } });
}

export function lessonsSkill(library: Library, { project, skill: name, atOnce }: Target): LibrarySkill | undefined {
  const skills = library.skills.filter((skill) => !atOnce || (isPublished(skill) && !skill.pinned && !skill.hidden));
  const job = skills.find((skill) => skill.name === name && skill.ours && isPublished(skill));
  if (job) return job;
  const own = skills.filter((skill) => skill.kind === 'lessons' && skill.project === project && skill.ours);
  return own.find(isPublished) ?? own.find(({ status }) => status === 'draft');
}

function nameFor(context: Context, project: string | null, noun = 'lessons'): string {
  return freeName(context, `${withPlainStandIns(project ?? 'general', privateNames(context))}-${noun}`);
}

/** Adding a line takes nothing from an edit. But in a skill with no tags, which lines are the person's is not known. */
function objectionsTo({ pinned, edited, text }: LibrarySkill): string[] {
  if (pinned) return ['It is pinned, so it changes only on a yes.'];
  return edited && taggedLines(text).size === 0 ? ['You have edited it, so it changes only on a yes.'] : [];
}
