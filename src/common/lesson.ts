import { sessionOf } from './events.js';
import { oneLine } from './text/cut.js';

export type LessonKind = 'pitfall' | 'correction' | 'workflow' | 'request';

export type Author = 'harvested' | 'person';

/** The moment at which the agent is told a lesson. `hooks/match.ts` says what each form matches. */
export type Trigger =
  | { kind: 'command'; patterns: string[]; unless?: string[] }
  /** After a call prints one of the lesson's `errors`. */
  | { kind: 'output' }
  | { kind: 'edit'; globs: string[]; needs?: FollowUp }
  | { kind: 'prompt'; phrases: string[] }
  | { kind: 'start' };

/** What must follow an edit: a command that matches this pattern, or a change to a file that matches this glob. */
export interface FollowUp {
  command?: string;
  file?: string;
}

/** The one record that runs from the evidence to the agent. */
export interface Lesson {
  /** Minted once. Decisions, outcomes and deliveries hang on it. */
  id: string;
  /** Null when it holds everywhere. */
  project: string | null;
  kind: LessonKind;
  author: Author;
  /** `survey`: the model named it. */
  foundBy: 'counting' | 'survey' | 'nomination';
  /** A few words that say what to do. */
  title: string;
  /** One to three sentences that make sense alone: what to do, when, and why. */
  advice: string;
  trigger: Trigger;
  /** Literal texts by which its failure is known. Whatever the trigger, a lesson not yet told is told on one. */
  errors: string[];
  /** A command that fails so. */
  failing?: string;
  /** `instead`: the cure replaces the failing command. `first`: it runs, and then the failing command passes. */
  cure?: { how: 'instead' | 'first'; commands: string[] };
  /** The commands that it tells the agent to run. */
  commands: string[];
  /** Those that it shows only as failing or forbidden. */
  shownAsWrong?: string[];
  /** Conversations in which its commands were seen to work, which its evidence need not hold. */
  provenIn?: string[];
  /** The keys of the signals that show it, by which counting adds to its evidence. */
  signals?: string[];
  /** When its advice last changed. An earlier refusal was about other words. */
  revisedAt?: number;
  /** The id of the request whose skill it belongs in, when it holds only within that job. */
  job?: string;
  /** Version 0.1 wrote it into a skill. That had no signals, so it is known again by its evidence. */
  carriedOver?: boolean;
  /** Oldest first. */
  evidence: Sighting[];
  backtest?: Backtest;
  hold?: Hold;
}

/** One showing of a lesson. */
export interface Sighting {
  conversation: string;
  episode: string;
  at: number;
  /** For a pitfall: the failure, then what cured it, if anything did. */
  events: string[];
  /** The person's own words. */
  quote?: string;
}

/** What a trigger would have done in the project's stored history. */
export interface Backtest {
  /** How many conversations it was run over, and in how many of them it fired. */
  conversations: number;
  firedIn: number;
  /** Of the conversations that the lesson cites, those in which it fired in time. */
  cited: number;
  citedFired: number;
  /** For a `command` trigger: the calls that matched, and those of them that failed. */
  calls: number;
  failed: number;
  stops: boolean;
  /** The trigger to publish: the lesson's own, the part of it that the history bears out, or a safer one. */
  trigger: Trigger;
  /** A common failure that its stop meets only in some of its forms is told at the start as well. */
  atStart?: boolean;
}

/** Why a lesson is not to be published or told, however often it was seen. */
export interface Hold {
  /**
   * `unconfirmed`: counting found it, and counts alone do not show that it is right. `passed-over`: the model read its
   * evidence and did not name it. `contradicted`: later evidence goes against it. `expired`: its failure is gone.
   */
  kind: 'unconfirmed' | 'passed-over' | 'contradicted' | 'expired';
  reason: string;
  /** With `contradicted`: the command of its that has stopped working. */
  command?: string;
}

/** A lesson as a skill states it: all that the hooks need, and nothing of this machine. */
export interface LessonLine extends Pick<Lesson, 'id' | 'author' | 'trigger' | 'errors'> {
  text: string;
  /** A `command` lesson stops the matching call once. An `edit` lesson stops a commit that lacks what it `needs`. */
  stops: boolean;
  /** A `command` lesson that is told at the start as well. */
  atStart?: boolean;
}

export function isToldAtStart({ trigger, atStart }: LessonLine): boolean {
  return trigger.kind === 'start' || Boolean(atStart);
}

export function lineOf({ id, author, trigger, errors, advice, backtest }: Lesson): LessonLine {
  return {
    id,
    author,
    trigger: backtest?.trigger ?? trigger,
    errors,
    text: advice,
    stops: backtest?.stops ?? false,
    ...(backtest?.atStart && { atStart: true }),
  };
}

export function countConversations(sightings: Pick<Sighting, 'conversation'>[]): number {
  return new Set(sightings.map(({ conversation }) => sessionOf(conversation))).size;
}

/** A list item as the agent is told it, without the backslashes that keep it inert while a skill loads. */
export function toldText(item: string): string {
  return oneLine(item).replace(/\\(?=[@$!])/g, '');
}

/** Literally: it has the whole of one, or it quotes the greater part. */
export function holdsError(text: string, errors: string[]): boolean {
  const quoted = [/`([^`]*)`/g, /"([^"]*)"/g].flatMap((marks) =>
    [...text.matchAll(marks)].map(([, part = '']) => part.replace(/…$/, '')),
  );
  return errors.some(
    (error) => text.includes(error) || quoted.some((part) => 2 * part.length > error.length && error.includes(part)),
  );
}
