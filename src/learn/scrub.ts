import { unique } from '../common/collections.js';
import { isInside } from '../common/files.js';
import { withoutPrivateText } from '../common/redact/redact.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';

/** Stored text is relative to its own project, but may still name another checkout or a log. This takes those out. */
export function scrubber(context: Context): (text: string) => string {
  const { home } = context.paths;
  const roots = listProjects(context.db)
    .flatMap(({ folders }) => folders)
    .flatMap((folder) => [
      folder,
      isInside(folder, home) ? `~${folder.slice(home.length)}` : withoutPrivateText(folder),
    ])
    .filter((root) => /^~?\/.|^[a-z]:/i.test(root) && root !== '/tmp');
  const longestFirst = unique(roots).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((root) => root.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const root = new RegExp(`(?<![\\w.~/-])(?:${escaped.join('|') || '(?!)'})(?![\\w.-])`, 'g');
  return (text) =>
    withoutPrivateText(text.replace(root, '.').replace(/[^\s"'`]{0,200}\/\.claude\/projects\/[^\s"'`\\]*/g, '<log>'));
}
