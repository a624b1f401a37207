import { groupBy } from '../collections.js';
import type { Context } from '../context.js';
import type { Candidate } from '../mine/types.js';
import { brokenFlags } from '../prove/outcomes/broken.js';
import { handedOver, hintsOf } from '../prove/outcomes/delivered.js';
import { historiesOf } from '../prove/outcomes/history.js';
import { setBrokenCommands } from '../store/deliveries.js';
import { recordUse } from '../store/uses.js';

/**
 * Takes in what became of the hooks' words: a line that was followed, or a hint that helped, is a use of its skill,
 * and a command that has stopped working is noted, so that the next briefing leaves its lines out.
 */
export function tendLessons(context: Context, candidates: Candidate[]): void {
  const { db, paths } = context;
  const histories = historiesOf(context, candidates);
  const broken = groupBy(histories.flatMap(brokenFlags), ({ skill }) => skill);
  db.transaction(() => {
    setBrokenCommands(
      db,
      paths.library,
      Object.fromEntries([...broken].map(([skill, flags]) => [skill, flags.flatMap(({ command }) => command ?? [])])),
    );
    for (const history of histories) {
      const startedAt = new Map(history.conversations.map(({ id, startedAt }) => [id, startedAt]));
      const uses = { followed: handedOver(history).followed, hint: hintsOf(history).helped };
      for (const [via, conversations] of Object.entries(uses)) {
        for (const conversation of conversations) {
          const at = startedAt.get(conversation);
          if (at !== undefined) recordUse(db, paths.library, { skill: history.skill.name, conversation, via, at });
        }
      }
    }
  });
}
