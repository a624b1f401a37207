import type { Context } from '../store/context.js';
import { eventsOfKind, findConversations } from '../store/conversations.js';
import { getFact, setFact } from '../store/facts.js';
import { isNominating, rememberedBy } from './counting/nominations.js';

const QUIET_MS = 25_000;
const TAKEN_UP = 'nominations-taken-up';

/** The ids of the calls of `remember` that have not been taken up, in conversations that have gone quiet. */
export function freshNominations({ db, now }: Context): string[] {
  const taken = new Set(getFact<string[]>(db, TAKEN_UP));
  const isQuiet = (id: string): boolean =>
    findConversations(db, id).some(({ endedAt }) => Math.abs(now() - endedAt) >= QUIET_MS);
  const calls = eventsOfKind(db, 'skill', { containing: 'remember' }).filter(isNominating);
  return [...calls, ...eventsOfKind(db, 'command', { containing: 'remember' }).filter(rememberedBy)]
    .filter((event) => !taken.has(event.id) && isQuiet(event.conversation))
    .map(({ id }) => id);
}

/** One that could not be written then is left to the night. */
export function noteTakenUp({ db }: Context, ids: string[]): void {
  setFact(db, TAKEN_UP, [...(getFact<string[]>(db, TAKEN_UP) ?? []), ...ids]);
}
