import { isoDate } from '../../common/time.js';
import { mayBeRendering, recordRendering } from '../common/rendering.js';
import { decode, linesOf, readWhole, wholeReading } from '../common/whole-file.js';
import { dayIn, timeInPath } from '../common/written-time.js';
import type { LogReader } from '../reader.js';
import { type Block, blocksOf } from './blocks.js';
import { entriesOf } from './entries.js';
import { headerOf } from './header.js';
import { markerOf } from './roles.js';
import { type Dialogue, dialogueOf } from './turns.js';

const LOG_TITLE = /conversation|session|transcript|chat|对话|對話|会话|会話|セッション|대화/i;
const VAGUE_SPEAKER = /\b(?:agent|response|bot|developer)\b/i;
const EXAMPLE_TITLE = /example|sample|template|usage|glossary|示例|例/i;

/** Conversations that a person or a hook wrote down, with a heading or label for each speaker. */
export const markdownReader: LogReader = {
  format: 'markdown',
  mayHold: mayBeRendering,
  recognises: (head) => linesOf(decode(head)).some((line) => markerOf(line)?.role === 'user'),
  read(file, _cursor, sink) {
    const dialogue = dialogueOf(blocksOf(linesOf(readWhole(file))));
    const preamble = dialogue.preamble.filter(({ kind }) => kind !== 'fence').map(({ raw }) => raw);
    const header = headerOf(preamble, file.path);
    const { id, agent, folder, startedAt, session } = header;
    const entries = entriesOf(dialogue.turns, header.day ?? isoDate(timeInPath(file.path) ?? file.modifiedAt));
    const isDated = (header.day ?? timeInPath(file.path)) !== undefined;
    const signs = { isNamed: isDated || session !== undefined, hasCalls: entries.some(({ kind }) => kind === 'call') };
    if (id || isConversation(dialogue, signs)) {
      const label = session && [session, header.day, folder].join();
      recordRendering({ id, label, agent, folder, startedAt, entries }, file, sink);
    }
    return wholeReading(file);
  },
};

/** A manual may have sections named "User" and "Agent", or quote a dialogue as an example. */
function isConversation({ preamble, turns, style }: Dialogue, signs: { isNamed: boolean; hasCalls: boolean }): boolean {
  if (turns.some(({ note }) => dayIn(note))) return true;
  const [title = '', ...sections] = headingsIn(preamble);
  if (sections.some((heading) => EXAMPLE_TITLE.test(heading))) return false;
  if (signs.isNamed || LOG_TITLE.test(title) || LOG_TITLE.test(sections.at(-1) ?? '')) return true;
  if (turns.filter(({ role }) => role === 'user').length > 1) return sections.length <= 2;

  // One undated exchange is the likeliest to be a manual, where other sections stand beside these two.
  const isVague = turns.some(({ note }) => VAGUE_SPEAKER.test(note));
  const inTurns = turns.flatMap(({ role, blocks }) => (isVague || role === 'user' ? headingsIn(blocks) : []));
  const hasSiblings = [...sections, ...inTurns].some((heading) => heading.startsWith(`${style} `));
  return sections.length <= 1 && !hasSiblings && (signs.hasCalls || !isVague);
}

function headingsIn(blocks: Block[]): string[] {
  return blocks.map(({ raw }) => raw).filter((line) => /^#{1,6} /.test(line));
}
