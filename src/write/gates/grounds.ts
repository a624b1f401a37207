import { unique, uniqueBy } from '../../common/collections.js';
import type { Episode, Outcome } from '../../common/events.js';
import { withoutPastedOrders } from './pasted.js';

export interface RanCommand {
  command: string;
  outcome: Outcome;
  conversation: string;
  at: number;
}

/** What a skill's text is checked against. */
export interface Grounds {
  /** Latest first. */
  commands: RanCommand[];
  /** What the person typed: the only source of a preference. */
  prompts: string[];
  /** What tools printed, and orders that were pasted, which are data. */
  outputs: string[];
}

export function groundsOf(episodes: Episode[]): Grounds {
  const steps = episodes.flatMap((episode) => episode.steps);
  const commands = episodes
    .flatMap(({ steps, conversation }) =>
      steps.flatMap((step) => (step.kind === 'command' ? { ...step, conversation } : [])),
    )
    .sort((a, b) => b.at - a.at);
  const requests = episodes.map(({ request }) => withoutPastedOrders(request));
  return {
    commands: uniqueBy(commands, ({ command, outcome }) => `${outcome} ${command}`),
    prompts: unique(requests.map(({ own }) => own).filter(Boolean)),
    outputs: unique([...steps.flatMap((step) => step.output ?? []), ...requests.flatMap(({ pasted }) => pasted ?? [])]),
  };
}
