import MarkdownIt from 'markdown-it';

/** An item of a top-level list. */
export interface ListItem {
  /** On one line, as it was written, without its bullet or number. */
  text: string;
  /** The heading above it, in lower case. */
  section: string;
  /** Its lines in the source, counted from 0; `to` is the first after it. */
  from: number;
  to: number;
}

const markdown = new MarkdownIt();
const blocks = new MarkdownIt().disable('inline');

export function listItems(source: string): ListItem[] {
  const items: ListItem[] = [];
  const tokens = markdown.parse(source, {});
  let section = '';
  let item: ListItem | undefined;
  const add = (text: string, [, to = 0]: number[]): void => {
    if (item) Object.assign(item, { text: `${item.text} ${text.replace(/\s*\n\s*/g, ' ')}`.trim(), to });
  };
  for (const [index, { type, level, content, map }] of tokens.entries()) {
    if (type === 'list_item_open' && level === 1) {
      item = { text: '', section, from: map?.[0] ?? 0, to: 0 };
      items.push(item);
    } else if (type === 'list_item_close' && level === 1) item = undefined;
    else if (type === 'fence') add(`\`${content.trim().replaceAll('\n', '`, `')}\``, map ?? []);
    else if (type === 'inline' && tokens[index - 1]?.type === 'heading_open') section = content.toLowerCase();
    else if (type === 'inline') add(content, map ?? []);
  }
  return items.filter(({ text }) => text !== '');
}

/** Each line with its end, and whether it is a fence's marker or the code between two. */
export function markedLines(source: string): { text: string; fence?: 'marker' | 'code' }[] {
  const lines: ReturnType<typeof markedLines> = source.split(/(?<=\n)/).map((text) => ({ text }));
  if (!/```|~~~/.test(source)) return lines;
  for (const { type, map, content } of blocks.parse(source.replace(/\r(?!\n)/g, ' '), {})) {
    if (type !== 'fence' || !map) continue;
    const length = content.split('\n').length - (content === '' || content.endsWith('\n') ? 1 : 0);
    for (const [index, line] of lines.slice(...map).entries())
      line.fence = index === 0 || index > length ? 'marker' : 'code';
  }
  return lines;
}

/** The text of every code span, in order. */
export function codeSpans(source: string): string[] {
  const tokens = markdown.parseInline(source, {})[0]?.children ?? [];
  return tokens.flatMap(({ type, content }) => (type === 'code_inline' ? content : []));
}

/** A code span that holds any text. */
export function code(text: string): string {
  const ticks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `\`${text}\``;
}

/** All text outside code blocks and code spans. */
export function proseOf(source: string): string {
  const inline = markdown.parse(source, {}).flatMap(({ children }) => children ?? []);
  return inline.flatMap(({ type, content }) => (type === 'text' ? content : [])).join('\n');
}
