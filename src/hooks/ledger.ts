import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../common/files.js';
import { hooksPaths } from '../common/paths.js';
import { DAY_MS } from '../common/time.js';
import { entriesOf } from '../library/folder.js';
import type { Context } from '../store/context.js';
import { partsOf } from '../store/conversations.js';
import { addDeliveries, type Delivery, listDeliveries } from '../store/deliveries.js';

/** Claude Code deletes a log after 30 days, and its conversation can then no longer be resumed. */
const KEPT_MS = 31 * DAY_MS;
/** As `plugin/hooks/notes.awk` writes it. Version 0.1 wrote `hint` for `output`, and no time. */
const NOTE = /^(start|command|output|edit|prompt|stop|hint)\t([^\t\n]+)\t(\S+)(?:\t\d+\t(\d+))?/gm;

/** All that the hooks have given in the conversations that have been read. */
export function readDeliveries(context: Context): Delivery[] {
  const { db, paths, dryRun } = context;
  const { notes } = hooksPaths(paths);
  const sessions = entriesOf(notes);
  const noted = sessions.flatMap((session) => {
    // A conversation that moved between projects is stored in parts.
    const parts = partsOf(db, session).sort((a, b) => a.startedAt - b.startedAt);
    return notesOn(context, session).map((note) => {
      const part = parts.findLast(({ startedAt }) => startedAt < (note.at ?? 0) + 1000) ?? parts[0];
      return { ...note, conversation: part?.id ?? session };
    });
  });
  addDeliveries(db, paths.library, noted);
  for (const path of dryRun ? [] : sessions.map((name) => join(notes, name))) {
    const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changedAt > KEPT_MS) rmSync(path, { force: true });
  }
  return listDeliveries(db, paths.library);
}

/** In the order they were given. */
export function notesOn({ paths }: Context, conversation: string): Delivery[] {
  const text = readTextIfPresent(join(hooksPaths(paths).notes, conversation)) ?? '';
  return [...text.matchAll(NOTE)].map(([, via, skill = '', lesson = '', seconds]) => ({
    conversation,
    via: (via === 'hint' ? 'output' : via) as Delivery['via'],
    skill,
    lesson,
    at: seconds ? Number(seconds) * 1000 : undefined,
  }));
}

/** Only Claude Code runs the plugin. An export that names no agent is taken for one of its. */
export function runsPlugin({ agent }: { agent: string }): boolean {
  return agent === 'claude' || agent === 'unknown';
}
