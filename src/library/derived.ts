import type { Context } from '../context.js';
import { removeEmptyFolders } from './disk.js';
import { claimLibrary, isForeign } from './installation.js';
import { draftsFolder, isPublished, readLibrary } from './library.js';
import { syncLinks } from './links.js';
import { listedNames, writeManifest } from './manifest.js';

/** Brings every file that follows from the skills up to date. It runs after each change, and writes only what differs. */
export function syncDerived(context: Context): void {
  claimLibrary(context);
  removeEmptyFolders(draftsFolder(context), 1);
  const published = readLibrary(context).skills.filter(isPublished);
  const linked = syncLinks(context, published);
  // Only the other installation knows which of its skills are linked into projects there.
  const keptAsIs = isForeign(context) ? listedNames(context) : undefined;
  const listed = published.filter(({ name, record }) => !linked.has(name) && (record || (keptAsIs?.has(name) ?? true)));
  writeManifest(
    context,
    listed.map(({ name }) => name),
  );
}
