import { existsSync } from 'node:fs';
import { groupBy, uniqueBy } from '../../common/collections.js';
import type { Conversation, Episode, LogEvent } from '../../common/events.js';
import { DAY_MS, isoDate } from '../../common/time.js';
import { scriptUses } from '../../curate/script-uses.js';
import { ownCasesFolder, readCaseFolder } from '../../evaluate/cases/folder.js';
import { promptMark } from '../../evaluate/cases/seed.js';
import { episodesIn } from '../../logs/load-episodes.js';
import { conversationsInScope } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import { conversationSources, END_OF_TIME, eventsOf, listConversations } from '../../store/conversations.js';
import { citedEpisodeIds, type Pruning, savePrunings, unprunedConversations } from '../../store/prune.js';
import { Recount } from './recount.js';

/** An old conversation, and those of its episodes that may go. */
interface Old {
  conversation: Conversation;
  all: Episode[];
  spare: Episode[];
}

/** Pruning counts everything again, so it waits until a week's worth is due. */
const BATCH_DAYS = 7;
const RECOUNTS_PER_PROJECT = 24;

/** Erases the text of old episodes that nothing cites. Gives how many. Candidates, uses and days worked stay. */
export function pruneOldEpisodes(given: Context): number {
  // What `--as-of` hides may cite them too.
  const context: Context = { ...given, asOf: undefined };
  const counted = conversationsInScope(context);
  const due = dueConversations(context, counted);
  if (due.length === 0) return 0;

  const episodes = new Map(counted.map((conversation) => [conversation.id, episodesIn(context, [conversation])]));
  const recount = new Recount(
    context,
    groupBy([...episodes.values()].flat(), ({ project }) => project),
  );
  const isCited = citationTest(context, recount);
  const old = due.map((conversation) => {
    const all = episodes.get(conversation.id) ?? episodesIn(context, [conversation]);
    return { conversation, all, spare: all.filter((episode) => !isCited(episode)) };
  });
  const needsRecount = ({ conversation, spare }: Old): boolean => spare.length > 0 && !conversation.headless;
  const decided = [
    ...old.filter((one) => !needsRecount(one)),
    ...[...groupBy(old.filter(needsRecount), ({ conversation }) => conversation.project)].flatMap(([project, own]) =>
      harmless(recount, project, own),
    ),
  ];
  const uses = new Set(scriptUses(context, END_OF_TIME).map(({ conversation, at }) => `${conversation} ${at}`));
  savePrunings(
    context.db,
    decided.map((one) => pruningOf(context, one, uses)),
  );
  return decided.flatMap(({ spare }) => spare).length;
}

/** Age is measured from the project's newest conversation, or from today once the agent has deleted the log. */
function dueConversations(context: Context, counted: Conversation[]): Conversation[] {
  const { db, settings } = context;
  const now = context.now();
  const [unpruned, sources] = [unprunedConversations(db), conversationSources(db)];
  const newest = new Map<string, number>();
  const all = [...counted, ...listConversations(db).filter(({ headless }) => headless)];
  for (const { project, endedAt } of all)
    newest.set(project, Math.max(newest.get(project) ?? 0, Math.min(endedAt, now)));
  const isOlderThan =
    (days: number) =>
    ({ id, project, endedAt }: Conversation): boolean =>
      unpruned.has(id) &&
      endedAt < now - days * DAY_MS &&
      (endedAt < (newest.get(project) ?? 0) - days * DAY_MS || !sources.get(id)?.paths.some(existsSync));
  const { keepDays } = settings.logs;
  return all.some(isOlderThan(keepDays + BATCH_DAYS)) ? all.filter(isOlderThan(keepDays)) : [];
}

function citationTest(context: Context, { candidates }: Recount): (episode: Episode) => boolean {
  const cited = new Set([
    ...citedEpisodeIds(context.db),
    ...candidates.flatMap(({ occurrences }) => occurrences.map(({ episode }) => episode)),
  ]);
  // A benchmark case quotes a prompt, and `harvest forget` finds the case by that prompt.
  const quoted = new Set(readCaseFolder(ownCasesFolder(context)).cases.map(({ id }) => id.split('-').at(-1)));
  return ({ id, request }) => cited.has(id) || quoted.has(promptMark(request));
}

/** Halves a batch until the conversations that some candidate needs are found. What is left undecided waits a night. */
function harmless(recount: Recount, project: string, old: Old[]): Old[] {
  const decided: Old[] = [];
  const batches = [old];
  for (let tries = 0; tries < RECOUNTS_PER_PROJECT; tries++) {
    const batch = batches.pop();
    if (!batch) break;
    if (
      recount.tryWithout(
        project,
        batch.flatMap(({ spare }) => spare),
      )
    )
      decided.push(...batch);
    else if (batch.length === 1) decided.push(...batch.map((one) => ({ ...one, spare: [] })));
    else batches.push(batch.slice(batch.length / 2), batch.slice(0, batch.length / 2));
  }
  return decided;
}

function pruningOf({ db }: Context, { conversation: { id }, all, spare }: Old, uses: Set<string>): Pruning {
  const isSpare = new Map(all.map((episode) => [episode.id, spare.includes(episode)]));
  const events = eventsOf(db, id);
  // An episode's events run from its first until the next episode's.
  let goes = spare.length === all.length;
  const going = events.filter((event) => {
    goes = isSpare.get(event.id) ?? goes;
    return goes;
  });
  const prompts = events.filter(({ kind }) => kind === 'prompt');
  const daysWorked = new Set(uniqueBy(prompts, ({ at }) => isoDate(at)));
  const stays = (event: LogEvent): boolean =>
    event.kind === 'skill' || daysWorked.has(event) || (event.kind === 'command' && uses.has(`${id} ${event.at}`));
  const idsOf = (some: LogEvent[]): string[] => some.map((event) => event.id);
  return {
    conversation: id,
    deleted: idsOf(going.filter((event) => !stays(event))),
    reduced: idsOf(going.filter(stays)),
  };
}
