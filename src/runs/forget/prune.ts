import { existsSync } from 'node:fs';
import { uniqueBy } from '../../common/collections.js';
import type { Conversation, Episode, LogEvent } from '../../common/events.js';
import { DAY_MS, isoDate } from '../../common/time.js';
import { scriptUses } from '../../curate/script-uses.js';
import { ownCasesFolder, readCaseFolder } from '../../evaluate/cases/folder.js';
import { promptMark } from '../../evaluate/cases/seed.js';
import { episodesIn } from '../../logs/episodes.js';
import { conversationsInScope } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import { conversationSources, END_OF_TIME, eventsOf, listConversations } from '../../store/conversations.js';
import { citedIds, type Pruning, savePrunings, unprunedConversations } from '../../store/prune.js';
import { believedNow } from '../../store/runs.js';

/** An old conversation, and those of its episodes that may go. */
interface Old {
  conversation: Conversation;
  all: Episode[];
  spare: Episode[];
}

/** Pruning looks through all commands for uses of skills, so it waits until a week's worth is due. */
const BATCH_DAYS = 7;

/** Erases the text of old episodes that nothing cites. Gives how many. Lessons, uses and days worked stay. */
export function pruneOldEpisodes(given: Context): number {
  // What `--as-of` hides may cite them too.
  const context: Context = { ...given, asOf: undefined };
  const due = dueConversations(context, conversationsInScope(context));
  if (due.length === 0) return 0;

  const isCited = citationTest(context);
  const uses = new Set(scriptUses(context, END_OF_TIME).map(({ conversation, at }) => `${conversation} ${at}`));
  let pruned = 0;
  const prunings = due.map((conversation) => {
    const all = episodesIn(context, [conversation]);
    const spare = all.filter((episode) => !isCited(episode));
    pruned += spare.length;
    return pruningOf(context, { conversation, all, spare }, uses);
  });
  savePrunings(context.db, prunings);
  return pruned;
}

/** Age is measured from the project's newest conversation, or from today once the agent has deleted the log. */
function dueConversations(context: Context, counted: Conversation[]): Conversation[] {
  const { db, settings } = context;
  const now = believedNow(db, context.now());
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

function citationTest(context: Context): (episode: Episode) => boolean {
  const cited = new Set(citedIds(context.db));
  // A benchmark case quotes a prompt, and `harvest forget` finds the case by that prompt.
  const quoted = new Set(readCaseFolder(ownCasesFolder(context)).cases.map(({ id }) => id.split('-').at(-1)));
  return ({ id, request, steps }) =>
    cited.has(id) || steps.some((step) => cited.has(step.id)) || quoted.has(promptMark(request));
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
