import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../common/collections.js';
import { type Lesson, lineOf } from '../../common/lesson.js';
import { counted } from '../../common/text/cut.js';
import { noteRecurrence } from '../../curate/recurrence.js';
import { type Candidate, candidatesOf } from '../../learn/candidates.js';
import { countProject, RECENT_CONVERSATIONS } from '../../learn/scan.js';
import { updateLessons } from '../../library/lesson-changes.js';
import { publishedLessons, type SkillLesson } from '../../library/lesson-lines.js';
import { readLibrary } from '../../library/library.js';
import { conversationsInScope } from '../../logs/scope.js';
import { BudgetSpent, ModelFailure } from '../../model/failure.js';
import { NotSent } from '../../model/outgoing.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { listVerdicts } from '../../store/verdicts.js';
import { draftOf } from '../../write/draft.js';
import { writeDrafts } from '../../write/write.js';
import { dueBatches, type Postponed } from './due.js';
import { keepVerdict, publishDrafts, type Written } from './publish.js';

export interface Writing {
  written: Written[];
  /** Still due: a limit was reached, or a call failed. */
  postponed: Postponed[];
  /** In a dry run, those whose requests are shown. */
  rehearsed: Postponed[];
  /** The failure that stopped the run, or else the first. */
  failure?: ModelFailure;
}

export interface WriteOptions {
  only?: (candidate: Candidate) => boolean;
  /** The person asked for those, so neither a count nor a refusal holds them back. */
  isAsked?: boolean;
  /** Of an earlier stage. */
  failure?: ModelFailure;
}

const OLD_EXAMPLES = 5;

/** Writes and publishes what is ready, best first, as far as the limits allow. Without a model, it writes offline. */
export async function writeDue(
  context: Context,
  model: Model | undefined,
  options: WriteOptions = {},
): Promise<Writing> {
  const { only = Boolean, isAsked = false, failure } = options;
  const writing: Writing = { written: [], postponed: [], rehearsed: [], failure };
  const all = candidatesOf(context);
  const lines = new Map(publishedLessons(readLibrary(context)).map((line) => [line.id, line]));
  const lastJudged = new Map(
    listVerdicts(context.db, context.paths.library).flatMap(({ at, lessons }) =>
      lessons.map(({ id }) => [id, at] as const),
    ),
  );
  const isReworded = ({ id, advice, revisedAt = 0 }: Candidate): boolean =>
    lines.has(id) && lines.get(id)?.text !== advice && revisedAt > (lastJudged.get(id) ?? Infinity);
  const wanted = all.filter((one) => only(one) && (one.ready || isAsked) && (!one.place || isReworded(one)));
  await updateTriggers(context, all, lines);
  for (const { place, evidence } of all)
    if (place?.state === 'archived') noteRecurrence(context, place.skill, evidence);
  if (wanted.length === 0) return writing;

  // What the model may not be shown is written offline. What counting found and the model may read waits for its word.
  const sendable = conversationsInScope(context, { forModel: true });
  const isSendable = new Set(sendable.map(({ id }) => id));
  const isForModel = ({ author, evidence }: Lesson): boolean =>
    Boolean(model) && author !== 'person' && evidence.some(({ conversation }) => isSendable.has(conversation));
  const isUnread = (one: Candidate): boolean => isForModel(one) && one.revisedAt === undefined && !isAsked;
  for (const [forModel, some] of groupBy(
    wanted.filter((one) => !isUnread(one)).sort((a, b) => Number(isForModel(a)) - Number(isForModel(b))),
    isForModel,
  )) {
    const { batches, postponed } = dueBatches(context, some, all, isAsked);
    writing.postponed.push(...postponed);
    const conversations = groupBy(
      forModel ? sendable : conversationsInScope(context),
      ({ project }) => project || null,
    );
    for (const { project, lessons, jobs } of batches) {
      const leads = [...lessons, ...jobs.map(({ lead }) => lead)];
      const cited = new Set(
        leads.flatMap(({ evidence }) => evidence.slice(-OLD_EXAMPLES).map(({ conversation }) => conversation)),
      );
      const own = (conversations.get(project) ?? []).filter(
        ({ id }, at, { length }) => at >= length - RECENT_CONVERSATIONS || cited.has(id),
      );
      const found = countProject(context, own);
      const count = { ...found, history: { ...found.history, project } };
      const known = all.filter(
        (one) => one.project === project && one.place?.state === 'published' && !leads.some(({ id }) => id === one.id),
      );
      const postpone = (list: Postponed[], reason: string, some = leads): void =>
        void list.push(...some.map(({ id, title }) => ({ id, title, reason })));
      try {
        if (forModel && writing.failure?.stopsRun) throw new BudgetSpent('The run stopped before its turn.');
        if (forModel && !context.dryRun)
          context.reporter.say(`Checking ${counted(leads.length, 'lesson')} of ${project ?? 'every project'}.`);
        const drafts = await writeDrafts(context, { count, lessons, jobs, known }, forModel ? model : undefined);
        writing.written.push(...(await publishDrafts(context, count, drafts)));
        postpone(
          writing.postponed,
          'The limits leave no room for a draft and its review.',
          leads.filter(({ id }) => !drafts.some(({ lesson }) => lesson.id === id)),
        );
      } catch (error) {
        if (error instanceof BudgetSpent)
          postpone(error instanceof NotSent ? writing.rehearsed : writing.postponed, error.message);
        else if (error instanceof ModelFailure) {
          writing.failure = worseFailure(writing.failure, error);
          postpone(writing.postponed, `The model call failed (${error.kind}).`);
          if (!error.stopsRun)
            for (const lead of leads) keepVerdict(context, draftOf(lead, 'claude'), 'failed', null, error.kind);
        } else throw error;
      }
    }
  }
  return writing;
}

export function worseFailure(
  first: ModelFailure | undefined,
  second: ModelFailure | undefined,
): ModelFailure | undefined {
  return second?.stopsRun ? second : (first ?? second);
}

/**
 * A published lesson gains the power to stop, loses it, or moves to the start, as the history now shows. It is not
 * demoted for being seen less: that is what a lesson that works looks like.
 */
async function updateTriggers(
  context: Context,
  candidates: Candidate[],
  lines: Map<string, SkillLesson>,
): Promise<void> {
  const changed = candidates.flatMap((candidate) => {
    const [line, { backtest }] = [lines.get(candidate.id), candidate];
    if (!line || !backtest || candidate.hold || candidate.author === 'person' || line.text !== candidate.advice)
      return [];
    const losesStop =
      line.stops &&
      line.trigger.kind === 'command' &&
      !backtest.stops &&
      backtest.cited >= context.settings.mining.conversations;
    const isEarlier =
      !line.stops &&
      line.trigger.kind !== backtest.trigger.kind &&
      (line.trigger.kind === 'output' || backtest.trigger.kind === 'start');
    const gainsStop =
      backtest.stops &&
      !isDeepStrictEqual([line.stops, line.trigger, line.atStart], [true, backtest.trigger, backtest.atStart]);
    return losesStop || isEarlier || gainsStop ? lineOf(candidate) : [];
  });
  if (changed.length > 0) await updateLessons(context, changed);
}
