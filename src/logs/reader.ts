import type { Outcome, SkillEvent } from '../common/events.js';
import type { Judged } from '../common/shell/output.js';

/** One log format. A reader reports what a file holds, raw; redaction, cutting and counting happen after it. */
export interface LogReader<Cursor = unknown> {
  /** Stored in the watermark, so it never changes. */
  readonly format: string;
  /** Whether a file of this name is worth opening when a folder is searched. */
  mayHold(path: string): boolean;
  /** Whether the content is in this format. `head` is the file's first 64 KB. */
  recognises(head: Buffer, path: string): boolean;
  /** Called only when the file has changed. `cursor` is what the last call returned, if the watermark still has it. */
  read(file: LogFile, cursor: Cursor | undefined, sink: EventSink): Reading<Cursor> | Promise<Reading<Cursor>>;
  /** Other files whose change means that this one has changed, such as SQLite's `-wal`. */
  companions?(path: string): string[];
}

export interface LogFile {
  path: string;
  size: number;
  modifiedAt: number;
}

export interface Reading<Cursor> {
  /** Plain JSON with no text from the conversation. A reader that takes the whole file each time gives `null`. */
  cursor: Cursor | null;
  bytes: number;
  skippedLines: number;
  /** It turned out not to be in this format. */
  isForeign?: boolean;
}

export interface EventSink {
  /** Without it, a reader may save itself the work of giving events of the kind `read`. */
  wantsReads?: boolean;
  /** Giving an id again updates that event, so a reader may repeat itself freely. */
  add(conversation: RawConversation, event: RawEvent): void;
  /** Takes back events that an earlier read may have given, such as rewound messages. */
  retract(conversation: RawConversation, eventIds: string[]): void;
}

export interface RawConversation {
  /** The agent's own id where the file has one: the same conversation must get the same id from every copy. */
  id: string;
  /** `claude`, `codex`, `gemini`, `opencode`, `cursor`, … or `unknown`. */
  agent: string;
  /** Where the conversation started; empty when the log does not say. */
  folder: string;
  /** Run by a script, not by a person. */
  headless?: boolean;
  /** The file is a rendering (Markdown, pasted text), which gives way to the agent's own log of the conversation. */
  rendered?: boolean;
  /** A rendering whose id is made up, so that only its content can match it. `undated`: its time is when it was saved. */
  anonymous?: 'dated' | 'undated';
}

interface RawBase {
  /** Unique across all conversations, the same on every read, and the same in a fork's copy of the event. */
  id: string;
  /** Epoch milliseconds. */
  at: number;
  /** Orders events that have the same time. */
  position: number;
  /** Where the call ran, if not in the conversation's folder. */
  cwd?: string;
  bySubagent?: boolean;
  /** On a call that failed: what the agent said next. */
  diagnosis?: string;
}

export type RawEvent = RawBase &
  // `said` is what the agent had last said, and `did` the call that it had made or offered since.
  (
    | { kind: 'prompt'; text: string; queued?: boolean; said?: string; did?: string }
    | { kind: 'reply'; text: string }
    // Any other call that is given a path. It is checked against `projects.exclude`, and never stored.
    | { kind: 'read'; path: string }
    // `outcome` is what the exit status says, and `judged` what the output shows.
    | { kind: 'command'; command: string; outcome: Outcome; output?: string; judged: Judged; suggestedBy?: string }
    | { kind: 'edit'; path: string; outcome: Outcome; output?: string; created?: boolean }
    | {
        kind: 'skill';
        name: string;
        via: SkillEvent['via'];
        outcome: Outcome;
        output?: string;
        args?: string;
        /** The skill's folder, where the log shows it. */
        dir?: string;
        expanded?: boolean;
      }
  );
