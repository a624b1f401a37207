import type { Context } from '../store/context.js';
import { pluginSince } from '../store/plugin.js';
import { syncAgentLinks } from './agent-links.js';
import { syncBuiltIns } from './built-in.js';
import { removeEmptyFolders } from './disk.js';
import { claimLibrary, isForeign } from './installation.js';
import { draftsFolder, isPublished, readLibrary } from './library.js';
import { syncLinks } from './links.js';
import { listedNames, writeManifest } from './manifest.js';

/** Brings every file that follows from the skills up to date. It runs after each change, and writes only what differs. */
export function syncDerived(context: Context): void {
  claimLibrary(context);
  removeEmptyFolders(draftsFolder(context), 3);
  const isOwn = !isForeign(context);
  const hasPlugin = isOwn && pluginSince(context.db, context.paths.library) !== undefined;
  if (hasPlugin) syncBuiltIns(context, context.settings.library.builtIn);
  const library = readLibrary(context);
  const published = library.skills.filter(isPublished);
  const linked = syncLinks(context, published);
  syncAgentLinks(context, published);
  // Only the other installation knows which of its skills are linked into projects there.
  const keptAsIs = isOwn ? undefined : listedNames(context);
  const listed = published.filter(({ name, record }) => !linked.has(name) && (record || (keptAsIs?.has(name) ?? true)));
  writeManifest(
    context,
    listed.map(({ name }) => name),
  );
}
