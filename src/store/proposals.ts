import type { LessonLine } from '../common/lesson.js';
import { digest } from '../common/text/hash.js';
import type { Database } from './database.js';
import { currentRuns } from './runs.js';

/** The part of a skill that a writer writes. */
export interface SkillContent {
  description: string;
  body: string;
}

/** What a yes does. */
export type ProposedAction =
  | { do: 'revise'; skill: string; content: SkillContent }
  | { do: 'merge'; keep: string; drop: string; content?: SkillContent }
  | { do: 'add-lessons'; project: string | null; skill?: string; lines: LessonLine[] }
  | { do: 'change-lesson'; skill: string; id: string; change: 'remove' | 'stop' }
  | { do: 'restore'; skill: string }
  | { do: 'put-back'; skill: string }
  | { do: 'edit'; path: string; before: string; after: string };

export interface NewProposal {
  /** One word for people and for `--json`, such as `merge`, `revision` or `patch`. */
  kind: string;
  /** A no is remembered against this, and a newer proposal on it replaces the older. */
  subject: string;
  skills: string[];
  title: string;
  reason: string;
  action: ProposedAction;
  /** Orders it among proposals of its kind, highest first. */
  score?: number;
  /** The fingerprint of each skill that it was worked out from. */
  basis?: Record<string, string>;
}

/** `withdrawn`: it was overtaken, by an edit or by a newer proposal. */
export type ProposalState = 'open' | 'accepted' | 'rejected' | 'withdrawn';

export interface StoredProposal extends NewProposal {
  id: string;
  at: number;
  state: ProposalState;
  /** The night or curation that made it. */
  run?: string;
  /** Why it was rejected or withdrawn. */
  remark?: string;
}

/** Gives its id, or nothing when the person has rejected its subject. */
export function addProposal(db: Database, library: string, proposal: NewProposal, at: number): string | undefined {
  const { kind, subject, action, basis } = proposal;
  const id = `${kind}-${digest(JSON.stringify([subject, action, basis]), 6)}`;
  const about = 'library = ? AND subject = ? AND state = ?';
  return db.transaction(() => {
    if (db.get(`SELECT 1 FROM proposals WHERE ${about}`, library, subject, 'rejected')) return undefined;
    db.run(
      `UPDATE proposals SET state = 'withdrawn', remark = ? WHERE ${about}`,
      `${id} took its place`,
      library,
      subject,
      'open',
    );
    db.run(
      `INSERT INTO proposals VALUES (?, ?, ?, ?, 'open', NULL, ?)
       ON CONFLICT DO UPDATE SET state = 'open', remark = NULL, data = excluded.data`,
      library,
      id,
      subject,
      at,
      JSON.stringify({ ...proposal, run: currentRuns.get(db) }),
    );
    return id;
  });
}

/** In every state, oldest first. */
export function listProposals(db: Database, library: string): StoredProposal[] {
  return db
    .all<{ id: string; at: number; state: ProposalState; remark: string | null; data: string }>(
      'SELECT id, at, state, remark, data FROM proposals WHERE library = ? ORDER BY at, id',
      library,
    )
    .map(({ id, at, state, remark, data }) => ({ ...JSON.parse(data), id, at, state, remark: remark ?? undefined }));
}

export function setProposalState(
  db: Database,
  library: string,
  id: string,
  state: ProposalState,
  remark?: string,
): void {
  db.run('UPDATE proposals SET state = ?, remark = ? WHERE library = ? AND id = ?', state, remark, library, id);
}
