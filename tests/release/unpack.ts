import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'yaml';
import { Database } from '../../src/store/database.js';
import { checkout } from '../support/sandbox.js';
import { placeholders } from './placeholders.js';

/** The day after the last run in the fixture. */
export const NEXT_DAY = '2026-05-11';

export function pinned(name) {
  const content = readFileSync(join(import.meta.dirname, '0.1.0', name));
  return String(name.endsWith('.gz') ? gunzipSync(content) : content);
}

/**
 * Fills a sandbox with what release 0.1.0 left; the database is not migrated until it is opened.
 * `logs: false` leaves the conversations' logs out, as Claude Code's clean-up does after 30 days.
 */
export function unpackRelease(box, { logs = true } = {}) {
  const marks = Object.entries(placeholders(box.root, checkout));
  const filled = (text) => marks.reduce((all, [mark, value]) => all.replaceAll(mark, value), text);
  const { files, links } = parse(pinned('files.yaml'));
  for (const [path, text] of Object.entries({ ...files, ...(logs && JSON.parse(pinned('logs.json.gz'))) })) {
    box.write(filled(path), filled(text));
    // git wants these two beside HEAD, and they are empty.
    if (!path.endsWith('.git/HEAD')) continue;
    for (const name of ['objects', 'refs']) mkdirSync(join(box.root, dirname(path), name));
  }
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(box.root, path)), { recursive: true });
    symlinkSync(filled(target), join(box.root, path));
  }
  const db = new Database(join(box.state, 'harvest.db'));
  db.exec(filled(pinned('harvest.sql.gz')));
  db.close();
  return box;
}
