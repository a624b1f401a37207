import type { Candidate } from '../learn/mine/types.js';

/** What a writer gives. The frontmatter and the final name are ours. */
export interface Draft {
  name: string;
  description: string;
  /** Empty when nothing is worth keeping. */
  body: string;
  /** The person's words that it cites. */
  quotes?: string[];
  /** Why the body is empty. */
  nothingToKeep?: string;
}

/** What a writer is told besides the evidence. */
export interface Brief {
  /** The SKILL.md to revise. */
  current?: string;
  /** What is known of the person, ready to send. */
  profile: string;
  /** A line as the person's edits let it stand, if they do. */
  permit(line: string): string | undefined;
  /** The draft that was sent back. */
  last?: { text: string; problems: string[] };
}

/** A writer, set to one job. */
export interface Writer {
  /** The job's candidates that it writes about. Any others stay due. */
  candidates: Candidate[];
  /** What the reviewer is shown. The offline writer has none. */
  evidence?: string;
  write(brief: Brief): Promise<Draft>;
}
