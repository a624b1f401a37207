export type CandidateKind = 'workflow' | 'pitfall' | 'correction' | 'request';

/** A candidate's showing in one episode. */
export interface Occurrence {
  episode: string;
  conversation: string;
  project: string;
  at: number;
  /** The events that show it. For a pitfall: the failure, then what cured it, if anything did. */
  events: string[];
  /** The person's own words. */
  quote?: string;
  /** For a pitfall: steps from the failure to its cure, so 1 when the next step cured it. Absent when nothing did. */
  stepsToCure?: number;
}

export interface Failure {
  tool: 'command' | 'edit' | 'skill';
  /** A typical error line. */
  error: string;
  /** Literal text that this error has had every time, by which it can be known again. */
  needle: string;
  /** A typical command that failed so. */
  command?: string;
  /** `instead`: the cure replaces the failing command. `first`: it runs, and then the failing command passes. */
  cure?: { how: 'instead' | 'first'; commands: string[]; conversations: number };
}

/** What a miner reports. It becomes a candidate when it is given an id and judged. */
export interface Pattern {
  kind: CandidateKind;
  /** Null when nothing in it is particular to a project. */
  project: string | null;
  title: string;
  /** Commands or short sentences, for a person to read. */
  steps: string[];
  /** One sentence that tells an agent what to do. Absent when the logs do not show what to do. */
  lesson?: string;
  /** Commands that worked, in their usual order; an argument that varies is a `<placeholder>`. */
  commands: string[];
  /** Files, or patterns of files, that the work changes. */
  files: string[];
  /** How the person asks for it, commonest first, in each language that they used. */
  phrases: string[];
  failure?: Failure;
  /** For a workflow that a change calls for, such as refreshing a generated file: that change, as "adding a file". */
  after?: string;
  /** For a workflow of installed skills: their names, in order. */
  chain?: string[];
  /** The name by which the agent keeps calling a skill that does not exist. */
  wantedName?: string;
  /** Oldest first, one per episode. */
  occurrences: Occurrence[];
  /** What a skill would save, for ranking. */
  worth: number;
  /** Why it is not worth knowing, however often it occurs. */
  objection?: string;
  foundBy: 'counting' | 'survey' | 'nomination';
}

export interface Candidate extends Pattern {
  id: string;
  conversations: number;
  ready: boolean;
  /** Set when it is not ready. */
  whyNot?: string;
}

/** What one skill is written from. */
export interface Job {
  /** The id of its leading candidate, or `lessons:<project>`. */
  id: string;
  /** `lessons` gathers a project's small lessons that belong to no job. */
  kind: 'job' | 'lessons';
  project: string | null;
  title: string;
  /** The leading one first. At least one is ready. */
  candidates: Candidate[];
}
