import { isoDate } from '../../common/time.js';
import { mayBeRendering, RenderingRecorder } from '../common/rendering.js';
import { linesOf, piecesOf, wholeReading } from '../common/whole-file.js';
import { dayIn, timeInPath } from '../common/written-time.js';
import type { LogReader } from '../reader.js';
import { blocksOf, type TextBlock } from './blocks.js';
import { Collector } from './entries.js';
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
  recognises: (head) => linesOf(head).some((line) => markerOf(line)?.role === 'user'),
  read(file, _cursor, sink) {
    // The first piece must hold an answer, to show how the speakers are marked.
    let answers = 0;
    const pieces = piecesOf(file, (line) => markerOf(line)?.role === 'agent' && answers++ > 0);
    let dialogue = dialogueOf(blocksOf(pieces.next().value));
    const preamble = dialogue.preamble.filter(({ kind }) => kind !== 'fence').map(({ raw }) => raw);
    const { id, agent, folder, startedAt, session, day } = headerOf(preamble, file.path);
    const collector = new Collector(day ?? isoDate(timeInPath(file.path) ?? file.modifiedAt));
    const entries = collector.entriesOf(dialogue.turns);
    const isDated = (day ?? timeInPath(file.path)) !== undefined;
    const signs = { isNamed: isDated || session !== undefined, hasCalls: entries.some(({ kind }) => kind === 'call') };
    const isForeign = !id && !isConversation(dialogue, signs);
    const label = session && [session, day, folder].join();
    const recorder = new RenderingRecorder({ id, label, agent, folder, startedAt }, file, sink);
    if (!isForeign) recorder.add(entries);
    for (const lines of pieces) {
      if (isForeign) break;
      dialogue = dialogueOf(blocksOf(lines), dialogue);
      recorder.add(collector.entriesOf(dialogue.turns));
    }
    return { ...wholeReading(file), isForeign };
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

function headingsIn(blocks: TextBlock[]): string[] {
  return blocks.map(({ raw }) => raw).filter((line) => /^#{1,6} /.test(line));
}
