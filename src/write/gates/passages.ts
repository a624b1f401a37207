import MarkdownIt from 'markdown-it';

/** A stretch of a skill's text, with the words before it that say how it is meant. */
export interface Passage {
  kind: 'prose' | 'inline' | 'block';
  text: string;
  /** Of a fenced block, in lower case. */
  language?: string;
  before: string;
}

const CONTEXT_LENGTH = 120;
/** Stands for a code span in the prose around it. */
const CODE = '§';

// The agent reads the source, so a link's definition is text like any other.
const markdown = new MarkdownIt().disable('reference');

/** Splits Markdown into prose, code spans and code blocks, as a reader would see them. */
export function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  let paragraph = '';
  const tokens = markdown.parse(text.replace(/<(code|kbd|tt)>([^<`\n]+)<\/\1>/gi, '`$2`'), {});
  for (const token of tokens) {
    if (token.type === 'fence' || token.type === 'code_block') {
      const language = token.info.trim().toLowerCase().split(/\s/)[0];
      const before = paragraph.slice(-CONTEXT_LENGTH);
      passages.push({ kind: 'block', text: token.content, language, before });
      paragraph = '';
    } else if (token.type === 'inline') {
      const spans: { text: string; at: number }[] = [];
      paragraph = '';
      for (const child of token.children ?? []) {
        if (child.type === 'code_inline') spans.push({ text: child.content, at: paragraph.length });
        if (child.type === 'code_inline') paragraph += CODE;
        else if (child.type === 'link_open' || child.type === 'image')
          paragraph += `${child.attrGet('href') ?? child.attrGet('src')} ${child.attrGet('title') ?? ''} ${child.content}`;
        else paragraph += child.type.endsWith('break') ? ' ' : child.content;
      }
      passages.push({ kind: 'prose', text: paragraph, before: '' });
      for (const { text, at } of spans) {
        const before = paragraph.slice(Math.max(0, at - CONTEXT_LENGTH), at);
        passages.push({ kind: 'inline', text, before });
      }
    }
  }
  return passages;
}

/** Whether the words just before something tell the reader not to do it. */
export function forbids(before: string): boolean {
  return /(?:\b(?:not|never|avoid|instead of|rather than|without|no)|n['’]t|不要|别|禁止)(?: (?:just|ever|run|running|use|using|call|calling|pass|passing|add|adding|try|with|plain|bare))*(?:(?: [\w§-]+){1,4} (?:or|nor))?\s*$/i.test(
    before.slice(-CONTEXT_LENGTH),
  );
}
