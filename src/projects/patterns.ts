import { createRequire } from 'node:module';
import type Picomatch from 'picomatch';
import { isInside } from '../files.js';
import { resolvePath } from '../paths.js';

/** Whether a pattern from the settings names a folder: as the folder or one above it, as a name, or as a glob of either. */
export function namesFolder(pattern: string, paths: string[], names: string[], home: string): boolean {
  const isPath = /^[~/]/.test(pattern);
  const wanted = (isPath ? resolvePath(pattern, home) : pattern.replace(/\/$/, '')).toLowerCase();
  const [lowerPaths, lowerNames] = [paths, names].map((texts) => texts.map((text) => text.toLowerCase())) as [
    string[],
    string[],
  ];
  if (lowerNames.includes(wanted) || (isPath && lowerPaths.some((path) => isInside(path, wanted)))) return true;
  if (!/[*?{/]/.test(wanted)) return false;
  const picomatch: typeof Picomatch = createRequire(import.meta.url)('picomatch');
  const glob = isPath ? wanted : `**/${wanted}`;
  const matches = picomatch([glob, `${glob}/**`], { dot: true });
  return [...lowerPaths, ...lowerNames].some((text) => text !== '' && matches(text));
}
