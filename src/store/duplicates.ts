import type { Database } from './database.js';

export function getEmbedding(db: Database, key: string): Float32Array | undefined {
  const row = db.get<{ vector: string }>('SELECT vector FROM embeddings WHERE key = ?', key);
  // Copied, because a Buffer may start at an offset that floats cannot.
  return row && new Float32Array(new Uint8Array(Buffer.from(row.vector, 'base64')).buffer);
}

export function putEmbedding(db: Database, key: string, vector: Float32Array): void {
  db.run('INSERT OR REPLACE INTO embeddings VALUES (?, ?)', key, Buffer.from(vector.buffer).toString('base64'));
}

export function getMergeVerdict<Verdict>(db: Database, library: string, pair: string): Verdict | undefined {
  const sql = 'SELECT verdict FROM merge_verdicts WHERE library = ? AND pair = ?';
  const row = db.get<{ verdict: string }>(sql, library, pair);
  return row && JSON.parse(row.verdict);
}

export function putMergeVerdict(db: Database, library: string, pair: string, verdict: unknown): void {
  db.run('INSERT OR REPLACE INTO merge_verdicts VALUES (?, ?, ?)', library, pair, JSON.stringify(verdict));
}
