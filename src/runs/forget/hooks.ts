import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { statePath } from '../../common/paths.js';
import { entriesOf } from '../../library/folder.js';
import type { Context } from '../../store/context.js';
import { forgetInstructionEdits } from '../../store/deliveries.js';

/**
 * Erases the hooks' notes on these conversations, in every library, and all that was prebuilt from any conversation.
 * The hooks are silent until `refreshHooks` next runs. Deliveries go with their conversation's row.
 */
export function forgetRepeats({ db, paths, dryRun }: Context, conversations: string[], project?: string): void {
  forgetInstructionEdits(db, project);
  if (dryRun) return;
  const top = statePath(paths.stateDir, 'hooks');
  const others = entriesOf(top).filter((name) => name.startsWith('library-'));
  for (const folder of [top, ...others.map((name) => join(top, name))]) {
    for (const name of entriesOf(folder)) if (name.startsWith('briefing')) rmSync(join(folder, name), { force: true });
    const noted = new Set(entriesOf(join(folder, 'given')));
    for (const id of conversations) if (noted.has(id)) rmSync(join(folder, 'given', id), { force: true });
  }
}
