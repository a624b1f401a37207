import { statSync } from 'node:fs';
import { codeOf } from '../common/errors.js';

export const MISSING = 'missing';

const INSTALL_SETTLES_MS = 10_000;

/** Differs whenever one of the files has been written, replaced, made or removed. */
export function stampOf(paths: string[]): string {
  return paths.map(stampOfFile).join();
}

function stampOfFile(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : MISSING;
  } catch (error) {
    return codeOf(error) ?? MISSING;
  }
}

/** Gives a function that says whether the package or node has been replaced since this call. */
export function watchForUpgrade(packageJson: string): (now: number) => boolean {
  const files = [packageJson, process.execPath];
  const original = stampOf(files);
  let latest = { stamp: original, since: 0 };
  return (now) => {
    const stamp = stampOf(files);
    if (stamp !== latest.stamp) latest = { stamp, since: now };
    // An installer takes a while, and longer when it removes the old files first.
    const settles = stamp.startsWith(MISSING) ? 6 * INSTALL_SETTLES_MS : INSTALL_SETTLES_MS;
    return stamp !== original && now - latest.since >= settles;
  };
}
