import { groupBy } from '../../common/collections.js';
import type { TextBlock } from './blocks.js';
import type { Marker, Role } from './roles.js';

export interface Turn {
  role: Role;
  /** What stands beside or just under the speaker's name, such as a time. */
  note: string;
  blocks: TextBlock[];
}

export interface Dialogue {
  /** What comes before the first speaker. */
  preamble: TextBlock[];
  turns: Turn[];
  /** How the person's turns are marked. */
  style: string;
  /** Every way in which a speaker is marked. */
  styles: Set<string | undefined>;
}

const TIME_LINE =
  /^(?:<sub>|[*_>([ ]{0,4})(?:(?:time|timestamp|date)[*_: ]{1,6})?(?=.*\d:\d\d)[\d:/.,TZ+ -]{5,35}(?:[ap]m|utc)?(?:<\/sub>|[*_)\] ]{0,4})$/iu;

/** `before` is the piece of the file that these blocks follow. */
export function dialogueOf(blocks: TextBlock[], before?: Dialogue): Dialogue {
  const styles =
    before?.styles ?? stylesAmong(blocks.flatMap((block) => (block.kind === 'marker' ? [block.marker] : [])));
  const role = before?.turns.at(-1)?.role === 'agent' ? 'agent' : 'other';
  const dialogue: Dialogue = { preamble: [], turns: before ? [{ role, note: '', blocks: [] }] : [], style: '', styles };
  for (const block of blocks) {
    const turn = dialogue.turns.at(-1);
    if (block.kind === 'marker' && styles.has(block.marker.style) && (turn || block.marker.role === 'user')) {
      const { role, note, rest, style } = block.marker;
      dialogue.style ||= style;
      dialogue.turns.push({ role, note, blocks: rest ? [{ kind: 'line', raw: rest }] : [] });
    } else if (!turn) dialogue.preamble.push(block);
    // Copilot CLI gives a call a heading of its own, with no speaker above it.
    else if (block.kind === 'tool' && turn.role !== 'agent' && block.raw.startsWith('#')) {
      dialogue.turns.push({ role: 'agent', note: '', blocks: [block] });
    } else if (turn.blocks.length === 0 && block.raw.length < 80 && TIME_LINE.test(block.raw))
      turn.note += ` ${block.raw}`;
    else if (turn.blocks.length > 0 || block.raw.trim()) turn.blocks.push(block);
  }
  return dialogue;
}

/** A log marks its speakers in one way. A `### User` or `**User:** admin` in an answer under `## Assistant` is text. */
function stylesAmong(markers: Marker[]): Dialogue['styles'] {
  const families = [...groupBy(markers, ({ style }) => (style.startsWith('#') ? '#' : style)).values()];
  // The way that comes first wins, as any other is quoted inside it. Labels at the very top may be a header's fields.
  const [first, second] = families.filter(firstAnswer);
  const isHeader = first?.length === 2 && second?.[0] === markers[2] && second?.[0]?.style.startsWith('#');
  const family = (isHeader ? second : first) ?? markers.filter(({ style }) => style !== 'plain');
  const styles = new Set([family.find(({ role }) => role === 'user')?.style, firstAnswer(family)?.style]);
  for (const [style, group] of groupBy(family, (marker) => marker.style)) if (firstAnswer(group)) styles.add(style);
  return styles;
}

function firstAnswer(markers: Marker[]): Marker | undefined {
  const asked = markers.findIndex(({ role }) => role === 'user');
  return asked < 0 ? undefined : markers.find(({ role }, index) => index > asked && role === 'agent');
}
