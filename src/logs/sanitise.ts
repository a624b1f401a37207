import type { LogEvent } from '../common/events.js';
import { remoteIn } from '../common/git.js';
import { redact } from '../common/redact/redact.js';
import { errorShape, markOf } from '../common/shell/error-lines.js';
import { judgeOutput } from '../common/shell/output.js';
import { cut, oneLine } from '../common/text/cut.js';
import { digest } from '../common/text/hash.js';
import type { RawEvent } from './reader.js';
import { shortenPaths } from './short-paths.js';
import { parseUserText } from './typed-text.js';

const PROMPT_HEAD = 600;
// A standing request is often the last sentence of a long prompt.
const PROMPT_TAIL = 250;
const REPLY = 280;
const COMMAND = 1200;
const HEREDOC_BODY = 120;
const LINE = 180;
const NAME = 300;

type Details<Event = LogEvent> = Event extends unknown ? Omit<Event, 'id' | 'at'> : never;

export interface Place {
  root: string;
  home: string;
}

/** What is stored of an event, if anything. Text is redacted before it is cut, since half a secret matches no rule. */
export function sanitise(raw: RawEvent, place: Place): LogEvent | undefined {
  const details = detailsOf(raw, place);
  if (!details) return undefined;
  const { id, at, bySubagent, searches } = raw;
  const base = {
    id: eventId(id),
    at: Math.floor(at),
    bySubagent: bySubagent || undefined,
    searches: searches || undefined,
  };
  return Object.assign(base, details);
}

function detailsOf(raw: RawEvent, place: Place): Details | undefined {
  switch (raw.kind) {
    case 'prompt': {
      const { typed, topic, command } = parseUserText(raw.text);
      if (command) return detailsOf({ ...raw, kind: 'skill', via: 'typed', outcome: 'ok', ...command }, place);
      if (raw.bySubagent || !(typed || topic)) return undefined;
      const text = detached(headAndTail(clean(typed, place)));
      return { kind: 'prompt', text, topic: short(topic, LINE, place), queued: raw.queued };
    }
    case 'reply': {
      const text = oneLine(clean(firstLines(raw.text.trimStart(), 2 * REPLY), place));
      return text ? { kind: 'reply', text: detached(cut(text, REPLY)) } : undefined;
    }
    case 'command': {
      const command = cut(shortenHeredocs(clean(raw.command.trim(), place)), COMMAND);
      const { outcome, masked, lines, chatter } = judgeOutput(command, raw.outcome, raw.output ?? '');
      const marks = chatter.map((line) => markOf(errorShape(cut(clean(line, place), LINE))));
      return {
        kind: 'command',
        command,
        cwd: raw.cwd === place.root ? undefined : short(raw.cwd, NAME, place),
        outcome,
        masked: masked || undefined,
        output: lines.map((line) => short(line, LINE, place)).join('\n') || undefined,
        chatter: marks.length > 0 ? marks : undefined,
        remote: short(remoteIn(command, raw.output ?? ''), NAME, place),
      };
    }
    case 'edit':
      return {
        kind: 'edit',
        path: short(raw.path, NAME, place) ?? '',
        outcome: raw.outcome,
        created: raw.created || undefined,
        output: errorOf(raw, place),
      };
    case 'skill':
      return {
        kind: 'skill',
        name: short(raw.name, NAME, place) ?? '',
        via: raw.via,
        outcome: raw.outcome,
        args: short(raw.args, PROMPT_HEAD, place),
        dir: short(raw.dir, NAME, place),
        expanded: raw.expanded || undefined,
        output: errorOf(raw, place),
      };
  }
}

export function eventId(rawId: string): string {
  return digest(rawId, 14);
}

function clean(text: string, { root, home }: Place): string {
  return redact(shortenPaths(text, root, home));
}

function short(text: string | undefined, limit: number, place: Place): string | undefined {
  return text ? detached(cut(clean(text, place), limit)) : undefined;
}

/** A slice keeps all of its string in memory; a copy lets go of the long output that it came from. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}

/** At least `length` characters, up to a blank line, which no secret spans but a key block, and half of that is known. */
function firstLines(text: string, length: number): string {
  const end = text.indexOf('\n\n', length);
  return end < 0 ? text : text.slice(0, end);
}

/** The first line says what is wrong. Of the text that an edit looked for, only its kind of indentation is kept. */
function errorOf({ outcome, output = '' }: { outcome: string; output?: string }, place: Place): string | undefined {
  if (outcome !== 'failed') return undefined;
  const line = (output.split('\n', 1)[0] ?? '').replace(/<\/?tool_use_error>/g, '');
  return short(output.includes('\nString: \t') ? `${line} (tab-indented)` : line, LINE, place);
}

function headAndTail(text: string): string {
  if (text.length <= PROMPT_HEAD + PROMPT_TAIL) return text.toWellFormed();
  const tail = text.slice(-PROMPT_TAIL).replace(/^[\udc00-\udfff]/, '');
  return `${cut(text, PROMPT_HEAD)}\n…${tail.toWellFormed()}`;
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
