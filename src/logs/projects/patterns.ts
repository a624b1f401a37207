import { createRequire } from 'node:module';
import type Picomatch from 'picomatch';
import { isInside } from '../../common/files.js';
import { resolvePath } from '../../common/paths.js';

/**
 * Whether a pattern from the settings names a folder: as a path at or above it, as a name, or as a glob of either.
 * A path that ends in `/.` names that one folder, without what is below it.
 */
export function namesFolder(pattern: string, paths: string[], names: string[], home: string): boolean {
  const isPath = /^[~/]/.test(pattern);
  const wanted = (isPath ? resolvePath(pattern, home) : pattern.replace(/\/$/, '')).toLowerCase();
  const isAny = (texts: string[], test: (text: string) => boolean): boolean =>
    texts.some((text) => text !== '' && test(text.toLowerCase()));
  if (isPath && pattern.endsWith('/.')) return isAny(paths, (path) => path === wanted);
  if (isPath ? isAny(paths, (path) => isInside(path, wanted)) : isAny(names, (name) => name === wanted)) return true;
  if (!(isPath ? /[*?{]/ : /[*?{/]/).test(wanted)) return false;
  const picomatch: typeof Picomatch = createRequire(import.meta.url)('picomatch');
  const glob = isPath ? wanted : `**/${wanted}`;
  return isAny([...paths, ...names], picomatch([glob, `${glob}/**`], { dot: true }));
}
