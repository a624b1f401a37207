import { groupBy } from '../../common/collections.js';
import type { Candidate } from '../../learn/mine/types.js';
import type { Context } from '../../store/context.js';
import { setBrokenCommands } from '../../store/deliveries.js';
import { recordUse } from '../../store/uses.js';
import { brokenFlags } from './broken.js';
import { handedOver, hintsOf } from './delivered.js';
import { type History, historiesOf } from './history.js';

/** Takes in what became of the hooks' words. The next briefing follows from it. */
export function tendLessons(context: Context, candidates: Candidate[]): void {
  const histories = historiesOf(context, candidates);
  withholdBroken(context, histories);
  context.db.transaction(() => {
    for (const history of histories) recordUses(context, history);
  });
}

/** Notes the commands that have stopped working, so that no hook gives their lines. It needs no counting. */
export function withholdBroken(context: Context, histories = historiesOf(context, [])): void {
  const broken = [...groupBy(histories.flatMap(brokenFlags), ({ skill }) => skill)].map(([skill, flags]) => [
    skill,
    flags.flatMap(({ command }) => command ?? []),
  ]);
  setBrokenCommands(context.db, context.paths.library, Object.fromEntries(broken));
}

/** A line that was followed, or a hint that helped, keeps its skill from going stale. */
function recordUses({ db, paths }: Context, history: History): void {
  const uses = { followed: new Set(handedOver(history).followed), hint: new Set(hintsOf(history).helped) };
  for (const [via, used] of Object.entries(uses)) {
    for (const { id: conversation, startedAt: at } of history.conversations.filter(({ id }) => used.has(id))) {
      recordUse(db, paths.library, { skill: history.skill.name, conversation, via, at });
    }
  }
}
