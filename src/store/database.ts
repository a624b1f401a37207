import { closeSync, existsSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type Libsql from 'libsql';
import { HarvestError, messageOf } from '../common/errors.js';
import { makePrivateFolder, packageFile } from '../common/files.js';
import { oneLine } from '../common/text/cut.js';
import { carryOver } from './carry-over.js';

export type SqlValue = string | number | boolean | Buffer | null | undefined;

const BUSY_TIMEOUT_MS = 30_000;

/** The only door to libsql, which aborts the whole process when it is bound a boolean or a lone Buffer. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement<unknown[]>>();
  #depth = 0;

  /** Any SQLite file, as it is. Our own is opened with `openDatabase`. */
  constructor(path: string) {
    const Connection: typeof Libsql = createRequire(import.meta.url)('libsql');
    this.#connection = new Connection(path);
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
  }

  #prepare(sql: string): Libsql.Statement<unknown[]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

/** Opens `harvest.db`, creating and migrating it as needed. */
export function openDatabase(path: string): Database {
  try {
    makePrivateFolder(dirname(path));
    // SQLite gives its side files the mode of this one.
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
    const db = new Database(path);
    useWriteAheadLog(db);
    db.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST');
    migrate(db, path);
    return db;
  } catch (cause) {
    throw cannotOpen(path, cause);
  }
}

/** A throwaway copy, so that a dry run can do all the work of a real one and keep nothing, however it ends. */
export function openScratchCopy(path: string): Database {
  const folder = mkdtempSync(join(tmpdir(), 'harvest-'));
  const db = new Database(join(folder, 'harvest.db'));
  db.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; PRAGMA user_version = 0');
  // The file loses its name while it is still empty, and the system takes it back when the process ends.
  rmSync(folder, { recursive: true });
  try {
    if (existsSync(path)) copyInto(db, path);
    db.exec('PRAGMA foreign_keys = ON');
    migrate(db, path);
    return db;
  } catch (cause) {
    db.close();
    throw cannotOpen(path, cause);
  }
}

function copyInto(db: Database, path: string): void {
  db.run('ATTACH ? AS original', path);
  db.exec('BEGIN');
  const sql =
    "SELECT type, name, sql FROM original.sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY type != 'table'";
  for (const { type, name, sql: create } of db.all<{ type: string; name: string; sql: string }>(sql)) {
    db.exec(create);
    if (type === 'table') db.exec(`INSERT INTO main."${name}" SELECT * FROM original."${name}"`);
  }
  const version = db.get<{ user_version: number }>('PRAGMA original.user_version')?.user_version;
  db.exec(`PRAGMA user_version = ${version}; COMMIT; DETACH original`);
}

function cannotOpen(path: string, cause: unknown): HarvestError {
  if (cause instanceof HarvestError) return cause;
  const cure = 'Check its permissions and the free disk space. If it is damaged, restore a backup or move it aside.';
  return new HarvestError(`Cannot open ${path}: ${messageOf(cause)}. ${cure}`, { cause });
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

/** The first damage that SQLite finds, if any. */
export function integrityProblem(db: Database): string | undefined {
  try {
    const verdict = db.get<{ integrity_check: string }>('PRAGMA integrity_check(1)')?.integrity_check;
    return verdict === 'ok' ? undefined : oneLine(verdict ?? 'the check could not run');
  } catch (error) {
    return messageOf(error);
  }
}

/** Applies each `migrations/NNN-name.sql` newer than the database, in order, all in one transaction. */
function migrate(db: Database, path: string): void {
  const folder = packageFile('migrations');
  const migrations = readdirSync(folder)
    .filter((name) => /^\d+-.+\.sql$/.test(name))
    .sort()
    .map((name) => ({ name, version: Number.parseInt(name, 10) }));
  const latest = migrations.at(-1)?.version ?? 0;
  if (versionOf(db) === latest) return;

  db.transaction(() => {
    // Read again under the lock: another process may have just migrated.
    const current = versionOf(db);
    if (current > latest) {
      throw new HarvestError(
        `${path} is in format ${current}, and this skill-harvester knows formats up to ${latest}. Upgrade skill-harvester.`,
      );
    }
    for (const { name, version } of migrations) {
      if (version <= current) continue;
      if (version === 19) carryOver(db);
      db.exec(readFileSync(join(folder, name), 'utf8'));
    }
    db.exec(`PRAGMA user_version = ${latest}`);
  });
}

function versionOf(db: Database): number {
  return db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
}
