import { stripVTControlCharacters } from 'node:util';
import type { Outcome } from '../../common/events.js';
import { outcomeShownIn } from '../common/exit-status.js';
import { type LoggedEntry, mentionsOf, slashCommandIn } from '../common/recorder.js';
import { mayBeRendering, RenderingRecorder } from '../common/rendering.js';
import { inputFor, kindOfTool } from '../common/tools.js';
import { linesOf, piecesOf, wholeReading } from '../common/whole-file.js';
import { markerOf } from '../markdown/roles.js';
import type { LogReader } from '../reader.js';
import { unwrap } from './unwrap.js';

const PROMPT = /^[>❯][ \u00a0](?=\s*\S)/;
const BULLET = /^[⏺●]\ufe0f?[ \u00a0]/;
const RESULT = /^\s{0,8}⎿\s*/;
/** Banners, the input box, spinners, thinking, compaction rules and `!` commands, which all end a prompt or an answer. */
const FURNITURE = /^(?:[╭│╰✻✽✶✳✢∴※═]|─{5}|={20}| ?▐▛|! )|^ {2}\S.*\(ctrl\+\w to expand\)\s*$/;
const BANNER = /Welcome to Claude Code|Claude Code v\d/;
const CALL = /^([A-Z][\w ]{1,30})\(/;
const TIMEOUT = /\s+(?:timeout:(?:\s+\d+(?:\.\d+)?[a-z]+)+|\(timeout [^()]+\))$/;
/** What the screen adds below a call, which is not the call's output. */
const NOTE = /^(?:\(timeout |(?:Running )?(?:Pre|Post)ToolUse|Allowed by |Shell cwd was reset|Loaded \S+$)/;

/** What Claude Code shows on screen, saved with `/export` or pasted from the terminal. */
export const terminalReader: LogReader = {
  format: 'terminal',
  mayHold: mayBeRendering,
  recognises(head) {
    const lines = screenLines(linesOf(head));
    const first = lines.findIndex((line) => BULLET.test(line) || BANNER.test(line));
    const above = lines.slice(0, first);
    // A Markdown log or a manual may quote a piece of the screen.
    const isQuoted =
      above.some((line) => /^[#b]/.test(markerOf(line)?.style ?? '')) ||
      above.filter((line) => /^#+ /.test(line)).length > 2;
    if (first < 0 || isQuoted || lines[0]?.startsWith('{')) return false;
    const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
    return has(BULLET) && (has(RESULT) || has(/^⏺/) || (has(PROMPT) && (has(BANNER) || has(/^❯/))));
  },
  read(file, _cursor, sink) {
    let recorder: RenderingRecorder | undefined;
    for (const piece of piecesOf(file, (line) => BULLET.test(stripVTControlCharacters(line)))) {
      const lines = screenLines(piece);
      recorder ??= new RenderingRecorder(
        { agent: 'claude', folder: folderIn(lines), namedWhenSaved: true },
        file,
        sink,
      );
      const paragraphs = paragraphsOf(lines);
      const width = widthOf(paragraphs);
      recorder.add(paragraphs.flatMap((paragraph) => entriesOf(paragraph, width)));
    }
    return wholeReading(file);
  },
};

/** A capture made with `script` or `tmux` still has its colour codes. */
function screenLines(lines: string[]): string[] {
  return lines.map((line) => (line.includes('\x1b') ? stripVTControlCharacters(line) : line));
}

/** The folder in the first banner, unless it was shortened to fit. */
function folderIn(lines: string[]): string {
  const banner = lines.findIndex((line) => BANNER.test(line));
  const box = banner < 0 ? [] : lines.slice(banner, banner + 14);
  const end = box.findIndex((line) => PROMPT.test(line) || BULLET.test(line));
  const folders = box.slice(0, end < 0 ? undefined : end).flatMap((line) => {
    const cell =
      line
        .slice(0, 300)
        .replace(/^[\s│▘▝▐▛▜▌█]*(?:cwd: )?/, '')
        .split('│')[0]
        ?.trim() ?? '';
    return /^(?:~|\/[^\s/]+\/|[A-Z]:\\)/.test(cell) ? [cell] : [];
  });
  return folders[0]?.includes('…') ? '' : (folders[0] ?? '');
}

function paragraphsOf(lines: string[]): string[][] {
  const paragraphs: string[][] = [];
  for (const line of lines) {
    const current = paragraphs.at(-1);
    const isFurniture = FURNITURE.test(line) && !RESULT.test(line);
    if (!current || PROMPT.test(line) || BULLET.test(line) || isFurniture) paragraphs.push([line.trimEnd()]);
    else current.push(line.trimEnd());
  }
  return paragraphs;
}

/** The screen is at least as wide as its rules and the agent's prose. */
function widthOf(paragraphs: string[][]): number {
  const prose = paragraphs.filter(([first = '']) => BULLET.test(first) && !CALL.test(first.slice(2)));
  const rules = paragraphs.flatMap(([first = '']) => (first.startsWith('─────') ? first : []));
  return [...prose.flat(), ...rules].reduce((width, { length }) => Math.max(width, length), 0);
}

function entriesOf(paragraph: string[], width: number): LoggedEntry[] {
  const split = paragraph.findIndex((line) => RESULT.test(line));
  const [first = '', ...rest] = split < 0 ? paragraph : paragraph.slice(0, split);
  const results = split < 0 ? [] : resultsIn(paragraph.slice(split));
  const text = [first.replace(PROMPT, '').replace(BULLET, ''), ...rest.map((line) => line.replace(/^ {1,2}/, ''))]
    .join('\n')
    .trim();
  if (PROMPT.test(first)) {
    const mentioned = results.flatMap((result) => /^Read (.+) \(\d+ lines\)/.exec(result)?.[1] ?? []);
    return [...typedEntries(text.replace(/\\$/gm, '')), ...mentionsOf(mentioned)];
  }
  if (!BULLET.test(first)) return [];
  const name = CALL.exec(text)?.[1];
  const shown = [first, ...rest].join('\n').trimEnd().replace(TIMEOUT, '');
  if (name && kindOfTool(name) && (shown.endsWith(')') || split >= 0)) return [callEntry(name, shown, results, width)];
  return split >= 0 ? [] : [{ kind: 'say', text }];
}

function resultsIn(lines: string[]): string[] {
  const results: string[][] = [];
  for (const line of lines) {
    if (RESULT.test(line)) results.push([]);
    results.at(-1)?.push(line.replace(RESULT, '').replace(/^ {1,5}/, ''));
  }
  return results.map((result) => result.join('\n').trim());
}

function typedEntries(text: string): LoggedEntry[] {
  const [command = '', args] = text.split(/ is running…\s*/);
  const slashCommand = slashCommandIn(command);
  if (slashCommand)
    return [args === undefined ? slashCommand : { ...slashCommand, args: args || undefined, expanded: true }];
  // Claude Code echoes its own errors and its hints on the prompt line.
  return /^Error: (?:Error during|API Error|No messages)|^Try "[^\n]*"$/.test(text) ? [] : [{ kind: 'prompt', text }];
}

function callEntry(name: string, shown: string, results: string[], width: number): LoggedEntry {
  const kind = kindOfTool(name);
  const { text, isCertain } = unwrap(shown, width, kind === 'shell');
  const argument = text.slice(text.indexOf('(') + 1).replace(/\)$/, '');
  const own = results.filter((result) => !NOTE.test(result));
  const output = own[0]?.replace(/^\(No (?:content|output)\)/i, '').trim();
  const outcomes = own.map(outcomeOf);
  const outcome = outcomes.find((each) => each === 'failed') ?? outcomes[0] ?? 'unknown';
  // A command that cannot be put together again must not count as one that worked.
  const isWhole = isCertain && text.endsWith(')') && !/…['"]?$|\s{2}timeout: /.test(argument);
  const input = inputFor(name, argument);
  return { kind: 'call', call: { name, input, outcome: outcome === 'ok' && !isWhole ? 'unknown' : outcome, output } };
}

function outcomeOf(output: string): Outcome {
  const first = output.split('\n', 1)[0] ?? '';
  if (outcomeShownIn(first) === 'denied' || /^(?:No \(tell Claude|Tool use rejected|Denied by)/.test(first))
    return 'denied';
  if (/^Error\b/.test(first)) return 'failed';
  return /^(?:Interrupted|Running|Waiting)\b/.test(first) ? 'unknown' : 'ok';
}
