import { closeSync, existsSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type Libsql from 'libsql';
import { HarvestError, messageOf } from '../common/errors.js';
import { makePrivateFolder } from '../common/files.js';
import { migrate } from './migrate.js';

export type SqlValue = string | number | boolean | Buffer | null | undefined;

const BUSY_TIMEOUT_MS = 30_000;

/** The only door to libsql, which aborts the whole process when it is bound a boolean or a lone Buffer. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement<unknown[]>>();
  readonly #onClose: (() => void) | undefined;
  #depth = 0;

  /** Any SQLite file, as it is. Our own is opened with `openDatabase`. */
  constructor(path: string, onClose?: () => void) {
    const Connection: typeof Libsql = createRequire(import.meta.url)('libsql');
    this.#connection = new Connection(path);
    this.#onClose = onClose;
    this.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.#prepare(sql).run(bindable(values));
    return { changes, id: Number(lastInsertRowid) };
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(bindable(values)) as Row[];
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** All of `work` or none of it. Calls may nest; `work` must not await. */
  transaction<Result>(work: () => Result): Result {
    if (this.#depth > 0) return work();
    this.exec('BEGIN IMMEDIATE');
    this.#depth++;
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // After a full disk SQLite has rolled back by itself.
      if (this.#connection.inTransaction) this.exec('ROLLBACK');
      throw error;
    } finally {
      this.#depth--;
    }
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
    this.#onClose?.();
  }

  #prepare(sql: string): Libsql.Statement<unknown[]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

/** Opens `harvest.db`, creating and migrating it as needed. */
export function openDatabase(path: string, onClose?: () => void): Database {
  try {
    makePrivateFolder(dirname(path));
    // SQLite gives its side files the mode of this one.
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
    const db = new Database(path, onClose);
    useWriteAheadLog(db);
    db.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST');
    migrate(db, path);
    return db;
  } catch (cause) {
    if (cause instanceof HarvestError) throw cause;
    const cure = 'Check its permissions and the free disk space. If it is damaged, restore a backup or move it aside.';
    throw new HarvestError(`Cannot open ${path}: ${messageOf(cause)}. ${cure}`, { cause });
  }
}

/** A throwaway copy, so that a dry run can do all the work of a real one and keep nothing. */
export function openScratchCopy(path: string): Database {
  const folder = mkdtempSync(join(tmpdir(), 'harvest-'));
  const copy = join(folder, 'harvest.db');
  if (existsSync(path)) {
    const original = new Database(path);
    original.run('VACUUM INTO ?', copy);
    original.close();
  }
  return openDatabase(copy, () => rmSync(folder, { recursive: true, force: true }));
}

/** SQLite does not wait for a lock when it changes the journal mode, and two first runs can start together. */
function useWriteAheadLog(db: Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      db.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

export function isBusy(error: unknown): boolean {
  return /database is locked/.test(messageOf(error));
}

function bindable(values: SqlValue[]): unknown[] {
  return values.map((value) => (typeof value === 'boolean' ? Number(value) : (value ?? null)));
}
