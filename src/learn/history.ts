import { addTo, groupBy, memoised, tally, unique } from '../common/collections.js';
import type { Episode, Step } from '../common/events.js';
import type { Sighting } from '../common/lesson.js';
import { namingWords, toCall, wrappedAt } from '../common/shell/calls.js';
import { parseShell } from '../common/shell/parse.js';
import { onlyShows } from '../common/shell/programs.js';

/** The stored work of one project, oldest first. */
export interface History {
  project: string | null;
  /** What the project is known by on any machine: its remote, or else its name. Lessons' ids follow from it. */
  identity: string | null;
  conversations: string[];
  episodes: Episode[];
  actions: Action[];
  /** Those that printed an error. */
  erring: Action[];
  partsOf(step: Step): CommandPart[];
  /** How many calls ran a command with this key. */
  runsOf(key: string): number;
  /** The calls that hold a command in just these words. */
  callsOf(part: CommandPart): Step[];
  before(episode: Episode): Episode | undefined;
  /** The episode that came after this one in its conversation. */
  after(episode: Episode): Episode | undefined;
}

/** A step, with where it was taken. */
export interface Action {
  step: Step;
  episode: Episode;
  index: number;
}

/** One simple command of a command line, other than a change of folder or a filter. */
export interface CommandPart {
  /** The words that say what is run, the same for all its spellings. */
  key: string;
  /** As it was written, without redirections. */
  words: string[];
  /** It only shows something, such as a file or a log. */
  looks: boolean;
}

const MAX_WORD = 60;

export function historyOf(project: string | null, episodes: Episode[], remote?: string): History {
  const byConversation = groupBy(episodes, ({ conversation }) => conversation);
  const places = new Map([...byConversation.values()].flatMap((own) => own.map((episode, at) => [episode, at])));
  const beside = (episode: Episode, offset: number): Episode | undefined =>
    byConversation.get(episode.conversation)?.[(places.get(episode) ?? Number.NaN) + offset];
  const actions = episodes.flatMap((episode) => episode.steps.map((step, index) => ({ step, episode, index })));
  const parsed = memoised(partsOfCommand);
  const partsOf = (step: Step): CommandPart[] => (step.kind === 'command' ? parsed(step.command) : []);
  const runs = new Map(tally(actions.flatMap(({ step }) => unique(partsOf(step).map(({ key }) => key)))));
  const calls = new Map<string, Step[]>();
  for (const { step } of actions) for (const part of partsOf(step)) addTo(calls, textOf(part), step);
  return {
    project,
    identity: remote ?? project,
    conversations: [...byConversation.keys()],
    episodes,
    actions,
    erring: actions.filter(({ step }) => errorsOf(step)),
    partsOf,
    runsOf: (key) => runs.get(key) ?? 0,
    callsOf: (part) => calls.get(textOf(part)) ?? [],
    before: (episode) => beside(episode, -1),
    after: (episode) => beside(episode, 1),
  };
}

export function sightingOf({ step, episode }: Action, ...later: Step[]): Sighting {
  const events = [step, ...later].map(({ id }) => id);
  return { conversation: episode.conversation, episode: episode.id, at: step.at, events };
}

export function typedSighting({ id, conversation, at }: Episode, quote?: string): Sighting {
  return { conversation, episode: id, at, events: [id], quote };
}

export function conversationsOf(actions: Pick<Action, 'episode'>[]): string[] {
  return unique(actions.map(({ episode }) => episode.conversation));
}

export function textOf({ words }: CommandPart): string {
  return words.join(' ');
}

/** What a step printed that looks like an error. */
export function errorsOf(step: Step): string {
  if (step.outcome === 'failed') return step.output ?? '';
  return (step.kind === 'command' && step.warnings) || '';
}

function partsOfCommand(command: string): CommandPart[] {
  return parseShell(command).invocations.flatMap((invocation) => {
    const { piped, nested, env, written } = invocation;
    if (nested || written.length === 0 || written[0] === 'cd') return [];
    const { words } = toCall(invocation);
    const start = wrappedAt(words);
    const inner = words.slice(start);
    const looks = onlyShows(inner);
    if (piped && looks) return [];
    const shown = [...env, ...written].map((word) =>
      word.length > (/\s/.test(word) ? MAX_WORD : 2 * MAX_WORD) || word.includes('\n') ? '<text>' : word,
    );
    const named = namingWords(inner);
    const key = words.slice(0, start + named);
    // A script is what is run. What a plain tool such as `rm` does lies in the folder that it works in.
    const operand = named === 1 && !looks ? inner.slice(1).find((word) => !word.startsWith('-')) : undefined;
    if (operand && /\.(?:\w*sh|py|[cm]?[jt]s|rb)$/.test(operand) && operand === inner[1]) key.push(operand);
    else if (operand && operand.length <= MAX_WORD && /^[\w.~][^\s:]*\//.test(operand))
      key.push(operand.replace(/[^/]*\/?$/, ''));
    return [{ key: key.join(' '), words: shown, looks }];
  });
}
