import type { CommandEvent, Episode, SkillEvent } from '../../common/events.js';
import { parseShell } from '../../common/shell/parse.js';
import { oneLine } from '../../common/text/cut.js';
import { type History, sightingOf } from '../history.js';
import { type Counted, counting } from './signal.js';

/** A call of the built-in skill `remember`, or an agent's run of `harvest remember`. */
export interface Nomination extends Counted {
  kind: 'nomination';
  note: string;
  /** The person typed the note, so it is their own lesson. */
  isTaught: boolean;
  /** The work that it is about. */
  episode: Episode;
}

const TAKES_VALUE = /^--(?:project|before|on-error|editing|library|logs|as-of)$/;

export function isNominating({ name, dir, outcome }: SkillEvent): boolean {
  // A bare `remember` may be someone else's skill of that name.
  const isOurs = name === 'auto:remember' || (name === 'remember' && (!dir || dir.endsWith('/auto/remember')));
  return isOurs && outcome !== 'failed';
}

/** The words that a command gave to `harvest remember`. Its options are the person's to give, and are left out. */
export function rememberedBy({ command, outcome }: CommandEvent): string | undefined {
  if (!command.includes('remember') || outcome === 'failed' || outcome === 'denied') return undefined;
  for (const { words } of parseShell(command).invocations) {
    const program = words.findIndex((word) => /(?:^|\/)(?:harvest|skill-harvester(?:@.*)?|dist\/cli\.js)$/.test(word));
    if (program < 0 || words[0] === 'echo' || words.some((word) => /^(?:--dry-run|--help|-h)$/.test(word))) continue;
    const [name, ...text] = words.filter(
      (word, at) => at > program && !/^--\S*$/.test(word) && !TAKES_VALUE.test(words[at - 1] ?? ''),
    );
    if (name === 'remember' && text.length > 0) return oneLine(text.join(' '));
  }
  return undefined;
}

/** By its words, so that the command can say what id its lesson will have. */
export function commandKey(note: string): string {
  return counting(`nomination ${note}`, []).key;
}

export function nominationsIn({ actions, before }: History): Nomination[] {
  return actions.flatMap((action): Nomination[] => {
    const { step } = action;
    const given = step.kind === 'command' && rememberedBy(step);
    if (given) {
      const counted = counting(`nomination ${given}`, [sightingOf(action)]);
      return [{ kind: 'nomination', note: given, isTaught: false, episode: action.episode, ...counted }];
    }
    if (step.kind !== 'skill' || step.via === 'read' || !isNominating(step)) return [];
    const isTyped = step.via === 'typed';
    const episode = (isTyped && before(action.episode)) || action.episode;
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
