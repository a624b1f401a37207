import { hash } from 'node:crypto';
import { join } from 'node:path';

/** Placeholder → what it stands for, when the home and state folders are in `root` and the package is at `installed`. */
export function placeholders(root, installed) {
  return {
    '{{root}}': root,
    // As Claude Code spells it in the name of a project's log folder.
    '{{root-in-name}}': root.replace(/[^a-zA-Z0-9]/g, '-'),
    '{{library-id}}': hash('sha256', join(root, 'home/.claude/skills/auto')).slice(0, 8),
    '{{package}}': installed,
  };
}
