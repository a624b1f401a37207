import { END_OF_TIME } from './conversations.js';
import type { Database } from './database.js';

export interface Spend {
  calls: number;
  bytes: number;
  tokens: number;
  costUsd: number;
}

export interface StartedCall {
  at: number;
  purpose: string;
  model: string;
  byHand: boolean;
  bytes: number;
  tokens: number;
}

const TOTALS = 'count(*) AS calls, total(bytes) AS bytes, total(tokens) AS tokens, total(cost_usd) AS costUsd';
const IN_SPAN = 'FROM spend WHERE at BETWEEN ? AND ?';

/** Gives the id for `completeCall` or `cancelCall`. */
export function startCall(db: Database, { at, purpose, model, byHand, bytes, tokens }: StartedCall): number {
  const sql = 'INSERT INTO spend (at, purpose, model, by_hand, bytes, tokens) VALUES (?, ?, ?, ?, ?, ?)';
  return db.run(sql, at, purpose, model, byHand, bytes, tokens).id;
}

export function completeCall(db: Database, id: number, { tokens, costUsd }: Pick<Spend, 'tokens' | 'costUsd'>): void {
  db.run('UPDATE spend SET tokens = ?, cost_usd = ? WHERE id = ?', tokens, costUsd, id);
}

export function cancelCall(db: Database, id: number): void {
  db.run('DELETE FROM spend WHERE id = ?', id);
}

export function totalSpend(db: Database, since: number, until = END_OF_TIME): Spend {
  return db.get(`SELECT ${TOTALS} ${IN_SPAN}`, since, until) as Spend;
}

/** The part that counts against the nightly and weekly limits. */
export function limitedSpend(db: Database, since: number, until: number): Spend {
  return db.get(`SELECT ${TOTALS} ${IN_SPAN} AND NOT by_hand`, since, until) as Spend;
}

/** By local date, oldest first. Dates without a call are left out. */
export function spendByDay(db: Database, since: number, until = END_OF_TIME): (Spend & { day: string })[] {
  const day = "date(at / 1000, 'unixepoch', 'localtime') AS day";
  return db.all(`SELECT ${day}, ${TOTALS} ${IN_SPAN} GROUP BY day ORDER BY day`, since, until);
}

/** Dearest first. */
export function spendByPurpose(db: Database, since: number, until = END_OF_TIME): (Spend & { purpose: string })[] {
  return db.all(`SELECT purpose, ${TOTALS} ${IN_SPAN} GROUP BY purpose ORDER BY costUsd DESC, purpose`, since, until);
}
