import { groupBy, unique } from '../../common/collections.js';
import { countConversations, lineOf } from '../../common/lesson.js';
import { makeRoom } from '../../curate/room.js';
import { requestsForOtherWork, seedRouteCases } from '../../evaluate/cases/seed.js';
import { takeoverWarnings } from '../../evaluate/route/takeover.js';
import { noteShaping } from '../../learn/profile/prompt.js';
import type { ProjectCount } from '../../learn/scan.js';
import { addLessons, updateLessons } from '../../library/lesson-changes.js';
import { lessonPlaces } from '../../library/lesson-places.js';
import { freeName } from '../../library/names.js';
import { addSkill } from '../../library/publish.js';
import type { Context } from '../../store/context.js';
import { saveLessons } from '../../store/lessons.js';
import { addVerdict, type VerdictOutcome } from '../../store/verdicts.js';
import type { Draft } from '../../write/draft.js';
import { jobEvidence } from '../../write/evidence.js';
import { skillsBeside } from '../../write/gates.js';

export interface Delivered {
  status: 'published' | 'waiting';
  /** The skill. */
  name: string;
  path?: string;
  isRevision: boolean;
  isRisky: boolean;
  /** What it is for, or why it waits. */
  reason: string;
  lessons: { id: string; title: string }[];
  /** What `harvest accept` takes, when that is not the skill's name. */
  proposal?: string;
}

export type Written = Delivered | { status: 'refused'; name: string; reason: string };

/** Hands the drafts of one project to the library, and keeps the verdict on each. */
export async function publishDrafts(context: Context, count: ProjectCount, drafts: Draft[]): Promise<Written[]> {
  const { project } = count.history;
  const written: Written[] = [];
  saveLessons(
    context.db,
    drafts.map(({ lesson }) => lesson),
  );
  for (const draft of drafts) {
    const { refusal, skill, lesson } = draft;
    if (refusal) {
      keepVerdict(context, draft, refusal.outcome, refusal.skill ?? skill?.name ?? null, refusal.reason);
      written.push({ status: 'refused', name: skill?.name ?? lesson.id, reason: refusal.reason });
    } else if (skill) written.push(await publishJob(context, count, { ...draft, skill }));
  }

  const places = lessonPlaces(context);
  const small = drafts.filter(({ refusal, skill }) => !refusal && !skill);
  for (const draft of small.filter(({ lesson }) => places.has(lesson.id))) {
    const name = places.get(draft.lesson.id)?.skill ?? '';
    const [updated] = draft.waits.length === 0 ? await updateLessons(context, [lineOf(draft.lesson)]) : [];
    keepVerdict(
      context,
      draft,
      updated ? 'revised' : 'refused',
      name,
      updated ? draft.lesson.title : 'Its line stays as it is.',
    );
    if (updated) written.push({ ...summaryOf([draft]), status: 'published', name, isRevision: true });
  }
  const fresh = small.filter(({ lesson }) => !places.has(lesson.id));
  const jobSkillOf = ({ lesson }: Draft): string | undefined =>
    places.get(lesson.job ?? '')?.state === 'published' ? places.get(lesson.job ?? '')?.skill : undefined;
  // A risky lesson waits alone. Those that need no yes go first, so that they are not put into a draft.
  const groups = groupBy(
    fresh.toSorted((a, b) => a.waits.length - b.waits.length),
    (draft) => (isRisky(draft) ? draft : `${draft.waits.length > 0} ${draft.lesson.author} ${jobSkillOf(draft)}`),
  );
  for (const group of groups.values()) {
    const waits = [...new Map(group.flatMap((draft) => draft.waits).map((wait) => [wait.detail, wait])).values()];
    const target = {
      project,
      skill: group[0] && jobSkillOf(group[0]),
      atOnce: group[0]?.lesson.author === 'person' || undefined,
    };
    const added = await addLessons(
      context,
      target,
      group.map(({ lesson }) => lineOf(lesson)),
      waits,
    );
    for (const draft of group)
      keepVerdict(context, draft, added.isNewSkill ? 'written' : 'revised', added.skill, draft.lesson.title);
    noteShaping(
      context,
      added.skill,
      group.map(({ lesson }) => lesson),
      group[0]?.writer === 'claude',
    );
    const { status, skill: name, path, proposal } = added;
    written.push({ ...summaryOf(group), status, name, path, proposal, isRevision: !added.isNewSkill });
  }
  return written;
}

export function keepVerdict(
  context: Context,
  draft: Draft,
  outcome: VerdictOutcome,
  skill: string | null,
  reason: string,
): void {
  const { db, paths, now } = context;
  const { lesson, writer, attempts } = draft;
  const lessons = [lesson, ...(draft.refusal ? [] : (draft.skill?.members ?? []))].map(({ id, evidence }) => ({
    id,
    conversations: countConversations(evidence),
  }));
  const verdict = { job: lesson.id, project: lesson.project, writer, at: now(), outcome, skill, reason, lessons };
  addVerdict(db, paths.library, verdict, attempts);
}

async function publishJob(
  context: Context,
  count: ProjectCount,
  draft: Draft & Required<Pick<Draft, 'skill'>>,
): Promise<Delivered> {
  const { lesson, skill, waits } = draft;
  const { project } = lesson;
  // Another draft of the same batch may have taken the name.
  const content = { name: freeName(context, skill.name), description: skill.description, body: skill.body };
  const { name } = content;
  for (const warning of takeoverWarnings(context, content, skillsBeside(context, project, [])))
    context.reporter.say(`Note: ${warning}`);
  const noRoom = waits.length === 0 && (await makeRoom(context, { ...content, project }));
  if (noRoom) waits.push(noRoom);
  // A library that a dry run only pretended to create would be taken for one that has been lost.
  const path = context.dryRun
    ? undefined
    : (await addSkill(context, { ...content, project, kind: 'job', job: lesson.id }, waits)).path;
  if (path) {
    // The prompts that led to the job become the skill's first benchmark cases.
    const cited = new Set(lesson.evidence.map(({ episode }) => episode));
    const episodes = count.history.episodes.filter(({ id }) => cited.has(id));
    const prompts = unique(episodes.map(({ request }) => request).filter(Boolean));
    const seen = draft.writer === 'claude' ? jobEvidence(count, lesson) : undefined;
    seedRouteCases(context, {
      skill: name,
      project,
      prompts,
      otherPrompts: requestsForOtherWork(context, episodes, project),
      seen,
    });
  }
  keepVerdict(context, draft, 'written', name, lesson.title);
  noteShaping(context, name, [lesson], draft.writer === 'claude');
  return { ...summaryOf([draft]), status: waits.length > 0 ? 'waiting' : 'published', name, path, isRevision: false };
}

function summaryOf(drafts: Draft[]): Pick<Delivered, 'isRisky' | 'reason' | 'lessons'> {
  const lessons = drafts.map(({ lesson: { id, title } }) => ({ id, title }));
  const waits = unique(drafts.flatMap((draft) => draft.waits.map(({ detail }) => detail)));
  return {
    lessons,
    isRisky: drafts.some(isRisky),
    reason: waits.join(' ') || lessons.map(({ title }) => title).join('; '),
  };
}

function isRisky({ waits }: Draft): boolean {
  return waits.some(({ kind }) => kind === 'risky');
}
