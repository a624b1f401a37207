import type { Database } from './database.js';

// The store keeps these as JSON and leaves their shape to the miner.
type Stored = { id: string };

const KEPT_PER_PROJECT = 2;

export function cachedFindings<Findings>(db: Database, fingerprint: string): Findings | undefined {
  const row = db.get<{ data: string }>('SELECT data FROM findings WHERE fingerprint = ?', fingerprint);
  return row && JSON.parse(row.data);
}

/** Two are kept for a project, because a scan and the nightly run may count different conversations of it. */
export function cacheFindings(db: Database, fingerprint: string, project: string, findings: unknown): void {
  db.run('INSERT OR REPLACE INTO findings VALUES (?, ?, ?)', fingerprint, project, JSON.stringify(findings));
  db.run(
    'DELETE FROM findings WHERE rowid IN (SELECT rowid FROM findings WHERE project = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)',
    project,
    KEPT_PER_PROJECT,
  );
}

export function rankedCandidates<Candidate extends Stored>(db: Database, scope: string): Candidate[] {
  return select(db, 'WHERE scope = ? AND rank IS NOT NULL ORDER BY rank', scope);
}

/** Of every scope, and those that no longer come out too. */
export function allCandidates<Candidate extends Stored>(db: Database): Candidate[] {
  return select(db, 'ORDER BY rank IS NULL, rank');
}

export function candidateById<Candidate extends Stored>(db: Database, id: string): Candidate | undefined {
  return select<Candidate>(db, 'WHERE id = ?', id)[0];
}

/** Those counted in the same logs as this one. */
export function candidatesBeside<Candidate extends Stored>(db: Database, id: string): Candidate[] {
  return select(db, 'WHERE scope = (SELECT scope FROM candidates WHERE id = ?) AND rank IS NOT NULL ORDER BY rank', id);
}

/** A candidate that no longer comes out loses its rank, and is deleted only if it is among `dropped`. */
export function saveRanking<Candidate extends Stored>(
  db: Database,
  scope: string,
  ranked: Candidate[],
  dropped: string[],
): void {
  db.run('UPDATE candidates SET rank = NULL WHERE scope = ?', scope);
  db.run(
    'DELETE FROM candidates WHERE scope = ? AND id IN (SELECT value FROM json_each(?))',
    scope,
    JSON.stringify(dropped),
  );
  db.run(
    "INSERT OR REPLACE INTO candidates (id, scope, rank, data) SELECT value ->> 'id', ?, key, value FROM json_each(?)",
    scope,
    JSON.stringify(ranked),
  );
}

function select<Candidate>(db: Database, clause: string, ...values: string[]): Candidate[] {
  const sql = `SELECT group_concat(data) AS list FROM (SELECT data FROM candidates ${clause})`;
  return JSON.parse(`[${db.get<{ list: string | null }>(sql, ...values)?.list ?? ''}]`);
}
