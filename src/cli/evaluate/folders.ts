import { realpathSync, statSync } from 'node:fs';
import { UsageError } from '../../common/errors.js';
import { resolvePath } from '../../common/paths.js';
import type { Context } from '../../store/context.js';

/** A folder that the person typed, which must exist. Links are resolved, so that it is one folder however it is named. */
export function typedFolder(context: Context, typed: string | undefined, holding: string): string | undefined {
  if (typed === undefined) return undefined;
  const folder = resolvePath(typed, context.paths.home);
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return realpathSync(folder);
  throw new UsageError(`${folder} ${stats ? 'is not a folder' : 'does not exist'}. Name a folder of ${holding}.`);
}
