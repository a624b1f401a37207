import { groupBy, sum, unique } from '../../common/collections.js';
import { counted } from '../../common/text/cut.js';
import { nameFromPath } from '../../logs/projects/naming.js';
import type { Skipped } from '../../logs/watermark.js';

const WHY: Record<Skipped['reason'], string> = {
  excluded: 'left out by projects.exclude',
  waiting: 'waiting for your yes in "harvest init"',
  forgotten: 'forgotten',
};
const NAMES_SHOWN = 3;

/** A phrase for each reason why conversations were not stored. */
export function describeSkipped(skipped: Skipped[]): string[] {
  return [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const count = counted(sum(group.map(({ conversations }) => conversations)), 'conversation');
    const names = unique(group.map(({ folder }) => nameFromPath(folder) || 'no folder'));
    const shown = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');
    return `${count} ${WHY[reason]}${reason === 'forgotten' ? '' : ` (${shown})`}`;
  });
}
