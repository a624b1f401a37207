import { memoised } from '../common/collections.js';
import type { LogEvent } from '../common/events.js';
import { remoteIn } from '../common/git.js';
import { redact } from '../common/redact/redact.js';
import { cut, oneLine } from '../common/text/cut.js';
import { digest } from '../common/text/hash.js';
import type { RawEvent } from './reader.js';
import { shortenPaths } from './short-paths.js';
import { parseUserText } from './typed-text.js';

const PROMPT_HEAD = 600;
// What the person teaches is published word for word.
const TAUGHT = 20_000;
// A standing request is often the last sentence of a long prompt.
const PROMPT_TAIL = 250;
const REPLY = 280;
const DIAGNOSIS = 300;
const ANSWERS = 200;
const OFFERED_CALL = 120;
const WARNINGS = 2;
const COMMAND = 1200;
const HEREDOC_BODY = 120;
const LINE = 180;
// A linter names its rule last.
const LINE_TAIL = 60;
const NAME = 300;

type Details<Event = LogEvent> = Event extends unknown ? Omit<Event, 'id' | 'at'> : never;

/** Makes text fit to be stored: paths relative to one project, and no secrets. */
interface Cleaner {
  root: string;
  clean(text: string): string;
  /** The same for a path or a name. Few of those differ, so each is cleaned once. */
  name(text: string | undefined): string | undefined;
}

export function cleanerFor(root: string, home: string): Cleaner {
  const clean = (text: string): string => redact(shortenPaths(text, root, home));
  const names = memoised((text: string) => detached(cut(clean(text), NAME)));
  return { root, clean, name: (text) => (text ? names(detached(text)) : undefined) };
}

/** What is stored of an event, if anything. Text is redacted before it is cut, since half a secret matches no rule. */
export function sanitise(raw: RawEvent, cleaner: Cleaner): LogEvent | undefined {
  const details = detailsOf(raw, cleaner);
  if (!details) return undefined;
  const { id, at, bySubagent } = raw;
  return {
    id: eventId(id),
    at: Math.floor(at),
    bySubagent: bySubagent || undefined,
    diagnosis: raw.diagnosis && opening(raw.diagnosis, DIAGNOSIS, cleaner),
    ...details,
  };
}

function detailsOf(raw: RawEvent, cleaner: Cleaner): Details | undefined {
  switch (raw.kind) {
    case 'prompt': {
      const { typed, topic, command } = parseUserText(raw.text);
      if (command) return detailsOf({ ...raw, kind: 'skill', via: 'typed', outcome: 'ok', ...command }, cleaner);
      if (raw.bySubagent || !(typed || topic)) return undefined;
      const text = detached(headAndTail(cleaner.clean(typed)));
      return {
        kind: 'prompt',
        text,
        topic: short(topic, LINE, cleaner),
        queued: raw.queued,
        answers: answersOf(raw, cleaner),
      };
    }
    case 'read':
      return undefined;
    case 'reply': {
      const text = opening(raw.text, REPLY, cleaner);
      return text ? { kind: 'reply', text } : undefined;
    }
    case 'command': {
      const command = detached(cut(shortenHeredocs(cleaner.clean(raw.command.trim())), COMMAND));
      const { outcome, masked, lines, warnings } = raw.judged;
      return {
        kind: 'command',
        command,
        cwd: raw.cwd === cleaner.root ? undefined : cleaner.name(raw.cwd),
        outcome,
        masked: masked || undefined,
        output: keptLines(lines, cleaner),
        warnings: keptLines(warnings.slice(0, WARNINGS), cleaner),
        suggestedBy: raw.suggestedBy && suggestionOf(raw.suggestedBy, command, cleaner),
        remote: cleaner.name(remoteIn(command, raw.output ?? '')),
      };
    }
    case 'edit':
      return {
        kind: 'edit',
        path: cleaner.name(raw.path) ?? '',
        outcome: raw.outcome,
        created: raw.created || undefined,
        output: errorOf(raw, cleaner),
      };
    case 'skill':
      return {
        kind: 'skill',
        name: cleaner.name(raw.name) ?? '',
        via: raw.via,
        outcome: raw.outcome,
        args: short(raw.args, raw.via === 'typed' && /(?:^|:)remember$/.test(raw.name) ? TAUGHT : PROMPT_HEAD, cleaner),
        dir: cleaner.name(raw.dir),
        expanded: raw.expanded || undefined,
        output: errorOf(raw, cleaner),
      };
  }
}

export function eventId(rawId: string): string {
  return digest(rawId, 14);
}

function short(text: string | undefined, limit: number, cleaner: Cleaner): string | undefined {
  return text ? detached(cut(cleaner.clean(text), limit)) : undefined;
}

/** A slice keeps all of its string in memory; joining makes a copy, which lets go of the long output. */
function detached(text: string): string {
  return ` ${text}`.toWellFormed().slice(1);
}

/** Redacts up to a blank line, which no secret spans but a key block, and half of that is known. */
function opening(whole: string, limit: number, cleaner: Cleaner): string {
  const text = whole.trimStart();
  const end = text.indexOf('\n\n', 2 * limit);
  return detached(cut(oneLine(cleaner.clean(end < 0 ? text : text.slice(0, end))), limit));
}

function ending(text: string, length: number): string {
  return text.length <= length ? text : `…${text.slice(1 - length).replace(/^[\udc00-\udfff]/, '')}`;
}

function answersOf({ said = '', did }: { said?: string; did?: string }, cleaner: Cleaner): string | undefined {
  const call = did ? ` [${opening(did, OFFERED_CALL, cleaner)}]` : '';
  const start = said.includes('-----') ? 0 : said.lastIndexOf('\n\n', said.length - 2 * ANSWERS) + 1;
  return (
    detached((ending(oneLine(cleaner.clean(said.slice(start))), ANSWERS - call.length) + call).trim()) || undefined
  );
}

function keptLines(lines: string[], cleaner: Cleaner): string | undefined {
  const kept = lines.map((whole) => {
    const line = oneLine(cleaner.clean(whole))
      // MSBuild ends each line with the project, and a long path before the message would crowd it out.
      .replace(/ \[[^\s[\]]+proj(?:::[^\s\]]+)?\]$/, '')
      .replace(/^[^\s:(]{30,}([/\\][^\s:(/\\]+[:(]\d)/, '…$1');
    return line.length <= LINE + LINE_TAIL ? line : cut(line, LINE) + ending(line, LINE_TAIL).slice(1);
  });
  return detached(kept.join('\n')) || undefined;
}

/** Of a long line, the part around the command. */
function suggestionOf(whole: string, command: string, cleaner: Cleaner): string {
  const line = oneLine(cleaner.clean(whole));
  const start = line.length > NAME ? Math.max(0, line.indexOf(command.slice(0, 12)) - LINE / 2) : 0;
  return detached(cut(start > 0 ? `…${line.slice(start)}` : line, NAME));
}

/** The first line says what is wrong. Of the text that an edit looked for, only its kind of indentation is kept. */
function errorOf({ outcome, output = '' }: { outcome: string; output?: string }, cleaner: Cleaner): string | undefined {
  if (outcome !== 'failed') return undefined;
  const line = (output.split('\n', 1)[0] ?? '').replace(/<\/?tool_use_error>/g, '');
  return short(output.includes('\nString: \t') ? `${line} (tab-indented)` : line, LINE, cleaner);
}

function headAndTail(text: string): string {
  if (text.length <= PROMPT_HEAD + PROMPT_TAIL) return text.toWellFormed();
  return `${cut(text, PROMPT_HEAD)}\n${ending(text, PROMPT_TAIL + 1)}`;
}

/** Commit messages and file contents are most of a command's length, and cutting it blindly would break its syntax. */
function shortenHeredocs(command: string): string {
  if (!command.includes('<<')) return command;
  const kept: string[] = [];
  let delimiter: string | undefined;
  let room = 0;
  for (const line of command.split('\n')) {
    if (delimiter === undefined || line.trim() === delimiter) {
      delimiter = delimiter === undefined ? /(?<!<)<<-? ?['"]?([A-Za-z_]\w*)/.exec(line)?.[1] : undefined;
      room = HEREDOC_BODY;
      kept.push(line);
    } else if (room > 0) {
      room -= line.length + 1;
      kept.push(room < 0 ? cut(line, Math.max(1, line.length + room)) : line);
    }
  }
  return kept.join('\n');
}
