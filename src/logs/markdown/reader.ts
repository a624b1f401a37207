import { isoDate } from '../../time.js';
import { mayBeRendering, recordRendering } from '../common/rendering.js';
import { decode, linesOf, readWhole, wholeReading } from '../common/whole-file.js';
import { dayIn, timeInPath } from '../common/written-time.js';
import type { LogReader } from '../reader.js';
import { blocksOf } from './blocks.js';
import { entriesOf } from './entries.js';
import { type Header, headerOf } from './header.js';
import { markerOf } from './roles.js';
import { type Dialogue, dialogueOf } from './turns.js';

const LOG_TITLE = /conversation|session|transcript|chat|对话|對話|会话|会話|セッション|대화/i;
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
    if (isConversation(dialogue, header, preamble)) {
      const { id, agent, folder, startedAt, session } = header;
      const day = header.day ?? isoDate(timeInPath(file.path) ?? file.modifiedAt);
      const label = session && [session, header.day, folder].join();
      recordRendering({ id, label, agent, folder, startedAt, entries: entriesOf(dialogue.turns, day) }, file, sink);
    }
    return wholeReading(file);
  },
};

/** A manual may have sections named "User" and "Agent", or quote a dialogue as an example. */
function isConversation({ turns, style }: Dialogue, header: Header, preamble: string[]): boolean {
  if (!turns.some(({ role }) => role === 'agent')) return false;
  if (header.id || turns.some(({ note }) => dayIn(note))) return true;
  const headings = preamble.filter((line) => /^#{1,6} /.test(line));
  if (headings.slice(1).some((heading) => EXAMPLE_TITLE.test(heading))) return false;
  if (header.session || header.day || headings.some((heading) => LOG_TITLE.test(heading))) return true;
  const isRepeated = turns.filter(({ role }) => role === 'user').length > 1;
  const hasSiblings = headings.slice(1).some((heading) => heading.startsWith(`${style} `));
  return isRepeated ? headings.length <= 3 : headings.length <= 2 && !hasSiblings;
}
