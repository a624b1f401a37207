import { MISSING, stampOf } from './stamp.js';

const INSTALL_SETTLES_MS = 10_000;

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
