import { readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { orNothing } from '../common/errors.js';

export interface LogFolders {
  /** The folders in which new lines are likeliest to appear. */
  folders: string[];
  /** Places that are single files, or do not exist yet. */
  polled: string[];
  /** When a file in any of the places last changed. */
  activeAt: number;
}

interface Folder {
  path: string;
  depth: number;
  activeAt: number;
}

const MAX_SHALLOW = 400;
const MAX_DEEP = 50;

/** Chooses what to watch: each place, its project folders, and the deeper folders that were active last. */
export function surveyPlaces(places: string[], ownFolders: string[], now: number): LogFolders {
  const found: Folder[] = [];
  // What cannot be read cannot be watched either; the reader reports it.
  const statOf = (path: string): Stats | undefined => orNothing(() => statSync(path));
  const changedAt = (path: string): number => {
    const at = statOf(path)?.mtimeMs ?? 0;
    return at <= now ? at : 0;
  };
  const walk = (path: string, depth: number): number => {
    if (ownFolders.includes(path)) return 0;
    let activeAt = 0;
    for (const entry of orNothing(() => readdirSync(path, { withFileTypes: true })) ?? []) {
      if (entry.name === '.git' || entry.name === 'node_modules') continue;
      const child = join(path, entry.name);
      const isFolder = entry.isDirectory() || (depth === 0 && entry.isSymbolicLink() && statOf(child)?.isDirectory());
      activeAt = Math.max(activeAt, isFolder ? walk(child, depth + 1) : changedAt(child));
    }
    // A folder that was just made is about to be written to.
    found.push({ path, depth, activeAt: depth === 0 ? Infinity : activeAt || changedAt(path) });
    return activeAt;
  };

  const roots = places.filter((place) => statOf(place)?.isDirectory());
  const polled = places.filter((place) => !roots.includes(place)).flatMap((place) => [place, `${place}-wal`]);
  const activeAt = Math.max(0, ...roots.map((root) => walk(root, 0)), ...polled.map(changedAt));
  found.sort((a, b) => b.activeAt - a.activeAt);
  const shallow = found.filter(({ depth }) => depth <= 1).slice(0, MAX_SHALLOW);
  const deep = found.filter(({ depth }) => depth > 1).slice(0, MAX_DEEP);
  return { folders: [...shallow, ...deep].map(({ path }) => path), polled, activeAt };
}
