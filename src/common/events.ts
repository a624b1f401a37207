/** What is kept of a conversation. All text is redacted and cut; paths are project-relative or start with `~`. */
export type LogEvent = PromptEvent | ReplyEvent | CommandEvent | EditEvent | SkillEvent;

export type Outcome = 'ok' | 'failed' | 'denied' | 'unknown';

interface BaseEvent {
  id: string;
  at: number;
  bySubagent?: boolean;
  /** On a call that failed: what the agent said next, which usually gives the cause. */
  diagnosis?: string;
}

export interface PromptEvent extends BaseEvent {
  kind: 'prompt';
  /** Only what the person typed. Empty when a harness wrote all of it. */
  text: string;
  /** The heading of a plan that the harness sent in the person's place. */
  topic?: string;
  /** Typed during a turn, into the queue or as the answer to a question: mined, but not counted among the log's prompts. */
  queued?: boolean;
  /** The end of what the agent had just said or offered. */
  answers?: string;
}

/** The agent's last words before the next prompt. */
export interface ReplyEvent extends BaseEvent {
  kind: 'reply';
  text: string;
}

export interface CommandEvent extends BaseEvent {
  kind: 'command';
  command: string;
  /** The folder it ran in, when that is not the project's root. */
  cwd?: string;
  outcome: Outcome;
  /** It failed, but the exit status was 0, as behind `| tail`. */
  masked?: boolean;
  /** Of a failure, the lines that give its cause, likeliest first. Otherwise the closing line, if it says anything. */
  output?: string;
  /** Lines that look like errors, printed by a call that passed. */
  warnings?: string;
  /** The line of an earlier tool result that spelled it out before the agent first ran it. */
  suggestedBy?: string;
  /** The repository that it pushed to, as `host/owner/name`. */
  remote?: string;
}

export interface EditEvent extends BaseEvent {
  kind: 'edit';
  path: string;
  outcome: Outcome;
  /** The whole file was written. */
  created?: boolean;
  /** The error, when it failed. */
  output?: string;
}

/** A call of a skill or slash command. Built-in ones such as `/clear` are here too. */
export interface SkillEvent extends BaseEvent {
  kind: 'skill';
  /** As logged, without a leading slash: `auto:one`, or the bare `one`. For a read, the folder's name. */
  name: string;
  via: 'tool' | 'typed' | 'read';
  outcome: Outcome;
  args?: string;
  /** The skill's folder, where the log shows it. */
  dir?: string;
  /** Instructions were put into the conversation, which no built-in such as `/clear` does. */
  expanded?: boolean;
  /** The error, when it failed. */
  output?: string;
}

export interface Conversation {
  id: string;
  agent: string;
  /** The reader that it came through. */
  format: string;
  /** As logged. Never sent to a model. */
  folder: string;
  /** The name of the folder's project; empty when the folder is unknown. */
  project: string;
  headless: boolean;
  startedAt: number;
  endedAt: number;
}

export interface Project {
  /** Unique, and what people see and type. */
  name: string;
  /** Every folder that belongs to it, the one most worked in first. Some may no longer exist. */
  folders: string[];
  /** As `host/owner/name`, from git or else from the logs. */
  remote?: string;
}

/**
 * The agent's own id of a conversation. One that moved between projects is stored as a `Conversation` for each, and
 * every id but the first has a suffix.
 */
export function sessionOf(conversation: string): string {
  return conversation.replace(/@[0-9a-f]{8}$/, '');
}

export type Step = CommandEvent | EditEvent | SkillEvent;

/** One request and the work that followed. */
export interface Episode {
  /** The id of its first event. */
  id: string;
  conversation: string;
  project: string;
  at: number;
  /** What the person typed; empty when the work began some other way. */
  request: string;
  /** The heading of the plan that the work follows. */
  topic?: string;
  /** The end of what the agent had just said or offered. */
  answers?: string;
  steps: Step[];
  reply?: string;
}
