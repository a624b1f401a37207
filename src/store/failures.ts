import type { CaseResult } from './bench.js';
import { END_OF_TIME, LISTED } from './conversations.js';
import type { Database } from './database.js';
import type { SkillContent } from './proposals.js';

export interface Review {
  conversation: string;
  at: number;
  /** Tells whether the conversation has grown since. */
  extent: string;
  /** The flag that led to it. None when the person asked. */
  flag?: {
    skill: string;
    kind: string;
    /** The command that was broken. */
    command?: string;
    /** The skill's fingerprint at the time. */
    basis: string;
    /** How many conversations showed it, and the time of the latest. */
    conversations: number;
    until: number;
  };
  summary: string;
  trace: { skill: string; effect: string }[];
  /** The kind of model failure, when the call gave no answer. */
  broke?: string;
}

/** `open`: due for a patch. `kept`: no patch can be tried. `passing`: its case passed with the skill as it was. */
export type FailureState = 'open' | 'patched' | 'proposed' | 'dropped' | 'passing' | 'kept';

export interface NewFailure {
  type: string;
  /** The skill to mend, if any. */
  skill: string | null;
  project: string;
  summary: string;
  /** When it went wrong. */
  happenedAt: number;
  /** The episodes that show it, in the reviewed conversation and in others. */
  episodes: { conversation: string; episode: string }[];
  /** The development case that a patch must fix, and its twin in validation. */
  case?: string;
  twin?: string;
  state: FailureState;
  /** Why it is in that state. */
  note?: string;
  patches: Patch[];
  /** The id of the proposal that its patch became. */
  proposal?: string;
  /** A patch that has passed the checks that need no model, and waits for the others. */
  pending?: PendingPatch;
  /** Model calls that gave no answer while it was being patched. */
  breaks?: number;
}

export interface PendingPatch {
  /** The fingerprint of the skill that it edits. */
  basis: string;
  reason: string;
  content: SkillContent;
  /** The person's words that it cites. */
  quotes: string[];
}

export interface Patch {
  at: number;
  /** What its writer says it changes. */
  reason: string;
  /** The whole SKILL.md, redacted. */
  before: string;
  after: string;
  /** None when it passed. */
  stoppedBy?: 'edits' | 'gates' | 'development' | 'validation';
  problems: string[];
  /** With the patch; `previous` is the status without it. */
  results: CaseResult[];
}

export interface Failure extends NewFailure {
  id: number;
  conversation: string;
  reviewedAt: number;
}

export function addReview(db: Database, library: string, review: Review, failures: NewFailure[]): Failure[] {
  const { conversation, at, ...data } = review;
  return db.transaction(() => {
    const { id, changes } = db.run(
      'INSERT INTO reviews SELECT NULL, ?, key, ?, ? FROM conversations WHERE id = ?',
      ...[library, at, JSON.stringify(data), conversation],
    );
    // The conversation was forgotten while the model read it.
    if (changes === 0) return [];
    return failures.map((failure) => ({
      ...failure,
      id: db.run('INSERT INTO failures VALUES (NULL, ?, ?)', id, JSON.stringify(failure)).id,
      conversation,
      reviewedAt: at,
    }));
  });
}

/** Oldest first. */
export function listReviews(db: Database, library: string): Review[] {
  return db
    .all<{ conversation: string; at: number; data: string }>(
      `SELECT c.id AS conversation, at, data FROM reviews r JOIN conversations c ON c.key = r.conversation
       WHERE library = ? ORDER BY r.id`,
      library,
    )
    .map(({ data, ...row }) => ({ ...JSON.parse(data), ...row }));
}

/** Oldest first. Without a library, those of every one. */
export function listFailures(db: Database, library: string | undefined, until = END_OF_TIME): Failure[] {
  return db
    .all<{ id: number; conversation: string; reviewedAt: number; data: string }>(
      `SELECT f.id, c.id AS conversation, at AS reviewedAt, f.data
       FROM failures f JOIN reviews r ON r.id = f.review JOIN conversations c ON c.key = r.conversation
       WHERE library = coalesce(?, library) AND at <= ? ORDER BY f.id`,
      library,
      until,
    )
    .map(({ data, ...row }) => ({ ...JSON.parse(data), ...row }));
}

export function updateFailure(db: Database, { id, conversation: _, reviewedAt: __, ...data }: Failure): void {
  db.run('UPDATE failures SET data = ? WHERE id = ?', JSON.stringify(data), id);
}

export function deleteReviews(db: Database, conversations: string[]): void {
  const sql = `DELETE FROM reviews WHERE conversation IN (SELECT key FROM conversations WHERE id IN ${LISTED})`;
  db.run(sql, JSON.stringify(conversations));
}
