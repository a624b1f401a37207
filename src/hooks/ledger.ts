import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../common/files.js';
import { digest } from '../common/text/hash.js';
import { DAY_MS } from '../common/time.js';
import { entriesOf } from '../library/folder.js';
import type { Context } from '../store/context.js';
import { addDeliveries, type Delivery, listDeliveries } from '../store/deliveries.js';

/** Claude Code deletes a log after 30 days, and its conversation can then no longer be resumed. */
const KEPT_MS = 31 * DAY_MS;

/** Holds the hooks' prebuilt file and their notes. Each library has its own. */
export function hooksFolder({ paths }: Context): string {
  return join(paths.stateDir, 'hooks', paths.isDefaultLibrary ? '' : `library-${digest(paths.library, 8)}`);
}

/** A hook notes what it gave in a file named after the conversation, which is also how it gives nothing twice. */
export function notesFolder(context: Context): string {
  return join(hooksFolder(context), 'given');
}

/** All that the hooks have given in the conversations that have been read. */
export function readDeliveries(context: Context): Delivery[] {
  const { db, paths, dryRun } = context;
  const folder = notesFolder(context);
  const conversations = entriesOf(folder);
  const noted = conversations.flatMap((conversation) => notesOn(context, conversation));
  addDeliveries(db, paths.library, noted);
  for (const path of dryRun ? [] : conversations.map((name) => join(folder, name))) {
    const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changedAt > KEPT_MS) rmSync(path, { force: true });
  }
  return listDeliveries(db, paths.library);
}

/** In the order they were given. */
export function notesOn(context: Context, conversation: string): Delivery[] {
  const text = readTextIfPresent(join(notesFolder(context), conversation)) ?? '';
  return [...text.matchAll(/^(start|hint)\t(.+?)\t(\S+)/gm)].map(
    ([, via, skill, lesson]) => ({ conversation, via: via === 'hint' ? 'output' : via, skill, lesson }) as Delivery,
  );
}

/** Only Claude Code runs the plugin. An export that names no agent is taken for one of its. */
export function runsPlugin({ agent }: { agent: string }): boolean {
  return agent === 'claude' || agent === 'unknown';
}
