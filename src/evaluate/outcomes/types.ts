import type { CandidateKind } from '../../learn/mine/types.js';

export interface Outcomes {
  /** Every published skill that was written here. */
  skills: SkillOutcome[];
  /** The flags of all of them, `broken` first. */
  flags: Flag[];
  /** Over every failure and correction that they carry. Absent when they carry none. */
  total?: Comparison;
  /** Oldest first; weeks without a conversation are left out. */
  weeks: Week[];
  /** The same for each conversation, oldest first. */
  conversations: { id: string; project: string; at: number; repeats: number }[];
}

export interface SkillOutcome {
  name: string;
  kind: 'job' | 'lessons';
  project: string | null;
  publishedAt: number;
  /** Conversations since then in which its situation came up, and those of them in which it was loaded. */
  situations: { cameUp: number; loaded: number };
  /** Conversations since then in which it was loaded, whatever for. Hints are not loads. */
  loads: number;
  /** Absent when it carries no failure or correction. */
  repeats?: Comparison;
  /** The same for each failure or correction. */
  lessons: (Comparison & { id: string; kind: CandidateKind; title: string })[];
  /** Conversations that began with some of its lines, and those in which the agent followed one. */
  handedOver: { conversations: number; followed: number };
  hints: HintOutcome;
  /** Model calls that wrote and revised it, and what it adds to a conversation. */
  cost: { calls: number; costUsd: number; listedCharacters: number; handedOverCharacters: number };
  flags: Flag[];
}

/** What the numbers show. It is never a proof of cause. */
export type Trend = 'too-early' | 'fewer' | 'unclear' | 'more';

/** Before and after publishing. */
export interface Comparison {
  before: Rate;
  after: Rate;
  trend: Trend;
}

export interface Rate {
  /** A failure or correction counts once in a conversation. */
  hits: number;
  conversations: number;
  perConversation: number;
}

export interface HintOutcome {
  given: number;
  hinted: Recoveries;
  /** From the same errors, where no hint was given. */
  unaided: Recoveries;
  verdict: 'too-early' | 'quicker' | 'no-quicker';
}

export interface Recoveries {
  failures: number;
  /** Cured by the very next step. */
  atOnce: number;
}

export interface Flag {
  /**
   * `not-loaded`: its situation comes up and it is not loaded. `misloaded`: it is loaded, and none of its work follows.
   * `broken`: a command of its now fails while something else works.
   */
  kind: 'not-loaded' | 'misloaded' | 'broken';
  skill: string;
  /** One sentence for the person, with the sample size. */
  summary: string;
  /** For `broken`: the command as the skill writes it, and the latest thing that worked in its place. */
  command?: string;
  instead?: string;
  /** One for each conversation that shows it, oldest first. */
  evidence: Sighting[];
}

export interface Sighting {
  conversation: string;
  episode: string;
  at: number;
  /** What the person had typed. */
  prompt: string;
  /** For `broken`. */
  failed?: { command: string; error: string; instead: string };
}

export interface Week {
  /** Its Monday, in UTC. */
  week: string;
  conversations: number;
  /** First hits in a conversation of a pitfall or correction candidate seen in at least 3 earlier ones. */
  repeats: number;
  perConversation: number;
}
