import type { Context } from '../../store/context.js';
import { eraseOfSkill, eraseShaping, setWaitingPreferences, waitingPreferences } from '../../store/profile.js';
import { changeProfile } from './change.js';
import { idOf } from './entry.js';

/**
 * For `harvest forget`: erases the evidence from these conversations and skills, and every learned entry that rested
 * on it alone, forgotten ones too. Private names stay. Gives the number of entries erased. A broken file throws.
 */
export function eraseFromProfile(context: Context, conversations: string[], skills: string[] = []): number {
  const origins = new Set([...conversations, ...skills]);
  return changeProfile(context, (profile) => {
    const erased = profile.withdraw(
      ({ conversation, edited, rejected }, { section }) =>
        section !== 'private' && origins.has(conversation ?? edited ?? rejected ?? ''),
    );
    const waiting = waitingPreferences(context.db).filter(
      ({ evidence }) => !origins.has(evidence[0]?.conversation ?? ''),
    );
    setWaitingPreferences(context.db, waiting);
    eraseShaping(context.db, erased.map(idOf));
    for (const skill of skills) eraseOfSkill(context.db, skill);
    return erased.length;
  });
}
