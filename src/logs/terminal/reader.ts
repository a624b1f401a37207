import { stripVTControlCharacters } from 'node:util';
import type { Outcome } from '../../common/events.js';
import { outcomeShownIn } from '../common/exit-status.js';
import { type Entry, slashCommandIn } from '../common/recorder.js';
import { mayBeRendering, recordRendering } from '../common/rendering.js';
import { inputFor, kindOfTool } from '../common/tools.js';
import { decode, linesOf, readWhole, wholeReading } from '../common/whole-file.js';
import { markerOf } from '../markdown/roles.js';
import type { LogReader } from '../reader.js';

const PROMPT = /^[>❯][ \u00a0](?=\s*\S)/;
const BULLET = /^[⏺●]\ufe0f?[ \u00a0]/;
const RESULT = /^\s{0,8}⎿\s*/;
/** Banners, the input box, spinners, thinking, compaction rules and `!` commands, which all end a prompt or an answer. */
const FURNITURE = /^(?:[╭│╰✻✽✶✳✢∴※═]|─{5}|={20}| ?▐▛|! )|^ {2}\S.*\(ctrl\+\w to expand\)\s*$/;
const BANNER = /Welcome to Claude Code|Claude Code v\d/;
const CALL = /^([A-Z][\w ]{1,30})\(/;
/** A line shorter than this was not wrapped by the terminal, so the command itself breaks there. */
const NARROWEST_WRAP = 50;

/** What Claude Code shows on screen, saved with `/export` or pasted from the terminal. */
export const terminalReader: LogReader = {
  format: 'terminal',
  mayHold: mayBeRendering,
  recognises(head) {
    const lines = screenLines(decode(head));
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
    const lines = screenLines(readWhole(file));
    recordRendering(
      {
        agent: 'claude',
        folder: folderIn(lines),
        namedWhenSaved: true,
        entries: paragraphsOf(lines).flatMap(entriesOf),
      },
      file,
      sink,
    );
    return wholeReading(file);
  },
};

/** A capture made with `script` or `tmux` still has its colour codes. */
function screenLines(text: string): string[] {
  return linesOf(stripVTControlCharacters(text));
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

function entriesOf(paragraph: string[]): Entry[] {
  const split = paragraph.findIndex((line) => RESULT.test(line));
  const [first = '', ...rest] = split < 0 ? paragraph : paragraph.slice(0, split);
  const result = split < 0 ? [] : paragraph.slice(split);
  const text = [first.replace(PROMPT, '').replace(BULLET, ''), ...rest.map((line) => line.replace(/^ {1,2}/, ''))]
    .join('\n')
    .trim();
  if (PROMPT.test(first)) return typedEntries(text.replace(/\\$/gm, ''));
  if (!BULLET.test(first)) return [];
  const name = CALL.exec(text)?.[1];
  if (name && kindOfTool(name) && text.endsWith(')')) return [callEntry(name, text.slice(name.length + 1, -1), result)];
  return result.length > 0 ? [] : [{ kind: 'say', text }];
}

function typedEntries(text: string): Entry[] {
  const [command = '', args] = text.split(/ is running…\s*/);
  const slashCommand = slashCommandIn(command);
  if (slashCommand)
    return [args === undefined ? slashCommand : { ...slashCommand, args: args || undefined, expanded: true }];
  // Claude Code echoes its own errors and its hints on the prompt line.
  return /^Error: (?:Error during|API Error|No messages)|^Try "[^\n]*"$/.test(text) ? [] : [{ kind: 'prompt', text }];
}

function callEntry(name: string, shown: string, result: string[]): Entry {
  const argument = unwrap(shown, kindOfTool(name) === 'shell' ? ' ' : '');
  const next = result.findIndex((line, index) => index > 0 && RESULT.test(line));
  const lines = result
    .slice(0, next < 0 ? undefined : next)
    .map((line) => line.replace(RESULT, '').replace(/^ {1,5}/, ''));
  const output = lines
    .join('\n')
    .replace(/^\(No (?:content|output)\)/i, '')
    .trim();
  const outcome = result.length > 0 ? outcomeOf(output) : 'unknown';
  // A command that was cut short cannot be replayed, so it must not count as one that worked.
  const isCut = argument.endsWith('…') && outcome === 'ok';
  const input = inputFor(name, kindOfTool(name) === 'skill' ? argument.replace(/^\//, '') : argument);
  return { kind: 'call', call: { name, input, outcome: isCut ? 'unknown' : outcome, output } };
}

function unwrap(shown: string, joiner: string): string {
  const lines = shown.split('\n').map((line) => line.replace(/^ {1,4}/, ''));
  const breaks = (line: string): boolean => line.length < NARROWEST_WRAP || /\\$|<<-? ?['"]?\w+['"]?$/.test(line);
  return lines.reduce(
    (text, line, index) => text + (breaks(lines[index - 1] ?? '') ? `\n${line}` : joiner + line.trimStart()),
  );
}

function outcomeOf(output: string): Outcome {
  const first = output.split('\n', 1)[0] ?? '';
  if (outcomeShownIn(first) === 'denied' || /^(?:No \(tell Claude|Tool use rejected|Denied by)/.test(first))
    return 'denied';
  if (/^Error\b/.test(first)) return 'failed';
  return /^(?:Interrupted|Running|Waiting)\b/.test(first) ? 'unknown' : 'ok';
}
