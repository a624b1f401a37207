import { structuredPatch } from 'diff';
import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import type { Stock } from '../stock.js';
import type { Proposal } from './pending.js';

const MAX_EDITS = 2000;

/** The lines of a unified diff, each starting with `+`, `-`, a space or `@@`. */
export function diffOf({ file, comparison }: Pick<Proposal, 'file' | 'comparison'>): string[] {
  const [before, after] = [(file ?? comparison)?.before, (file ?? comparison)?.after].map((text = '') =>
    text.replace(/\r\n?/g, '\n'),
  ) as [string, string];
  const marked = (mark: string, text: string): string[] =>
    text
      .trimEnd()
      .split('\n')
      .map((line) => mark + line);
  if (!before) return marked('+', after);
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITS });
  if (!patch) return [...marked('-', before), ...marked('+', after)];
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith('\\')),
  ]);
}

/** How much each of its skills is used, as a sentence. */
export function describeUses({ skills }: Proposal, stock: Stock): string {
  const parts = skills.map((name) => {
    const skill = stock.skills.find((one) => one.name === name) ?? stock.installed.find((one) => one.listedAs === name);
    const uses = skill ? stock.usesOf(skill) : [];
    const last = uses.at(-1);
    return `${name}: ${counted(uses.length, 'use')}${last ? `, last on ${isoDate(last.at)}` : ''}`;
  });
  return parts.length > 0 ? `${parts.join('; ')}.` : '';
}
