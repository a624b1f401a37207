import type { Episode, SkillEvent } from '../../common/events.js';
import { type History, sightingOf } from '../history.js';
import { type Counted, counting } from './signal.js';

/** A call of the built-in skill `remember`. */
export interface Nomination extends Counted {
  kind: 'nomination';
  note: string;
  /** The person typed the note, so it is their own lesson. */
  isTaught: boolean;
  /** The work that it is about. */
  episode: Episode;
}

export function isNominating({ name, dir, outcome }: SkillEvent): boolean {
  // A bare `remember` may be someone else's skill of that name.
  const isOurs = name === 'auto:remember' || (name === 'remember' && (!dir || dir.endsWith('/auto/remember')));
  return isOurs && outcome !== 'failed';
}

export function nominationsIn({ actions, episodes }: History): Nomination[] {
  return actions.flatMap((action) => {
    const { step } = action;
    if (step.kind !== 'skill' || step.via === 'read' || !isNominating(step)) return [];
    const isTyped = step.via === 'typed';
    const before = episodes[episodes.indexOf(action.episode) - 1];
    const episode = isTyped && before?.conversation === action.episode.conversation ? before : action.episode;
    const note = step.args?.trim() ?? '';
    const sighting = { ...sightingOf({ ...action, episode }), ...(isTyped && note && { quote: note }) };
    return [
      {
        kind: 'nomination',
        note,
        isTaught: isTyped && note !== '',
        episode,
        ...counting(`nomination ${step.id}`, [sighting]),
      },
    ];
  });
}
