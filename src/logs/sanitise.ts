import { redact } from '../privacy/redact.js';
import { remoteIn } from '../projects/git.js';
import { errorShape, markOf } from '../shell/error-lines.js';
import { judgeOutput } from '../shell/output.js';
import type { LogEvent } from '../store/event-types.js';
import { cut, oneLine } from '../text/cut.js';
import { digest } from '../text/hash.js';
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

export interface Place {
  root: string;
  home: string;
}

/** What is stored of an event, if anything. Text is redacted before it is cut, since half a secret matches no rule. */
export function sanitise(raw: RawEvent, place: Place): LogEvent | undefined {
  const clean = (text: string): string => redact(shortenPaths(text, place.root, place.home));
  const short = (text: string | undefined, limit: number): string | undefined =>
    text ? cut(clean(text), limit) : undefined;
  const lines = (texts: string[]): string | undefined => texts.map((line) => short(line, LINE)).join('\n') || undefined;
  const errorOf = ({ outcome, output = '' }: { outcome: string; output?: string }): string | undefined =>
    outcome === 'failed' ? short(toolError(output), LINE) : undefined;
  const base = {
    id: eventId(raw.id),
    at: Math.floor(raw.at),
    bySubagent: raw.bySubagent || undefined,
    searches: raw.searches || undefined,
  };

  switch (raw.kind) {
    case 'prompt': {
      const { typed, topic, command } = parseUserText(raw.text);
      if (command) return sanitise({ ...raw, kind: 'skill', via: 'typed', outcome: 'ok', ...command }, place);
      if (raw.bySubagent || !(typed || topic)) return undefined;
      return {
        ...base,
        kind: 'prompt',
        text: headAndTail(clean(typed)),
        topic: short(topic, LINE),
        queued: raw.queued,
      };
    }
    case 'reply':
      return raw.text.trim() ? { ...base, kind: 'reply', text: cut(oneLine(clean(raw.text)), REPLY) } : undefined;
    case 'command': {
      const command = cut(shortenHeredocs(clean(raw.command.trim())), COMMAND);
      const judged = judgeOutput(command, raw.outcome, raw.output ?? '');
      return {
        ...base,
        kind: 'command',
        command,
        cwd: raw.cwd === place.root ? undefined : short(raw.cwd, NAME),
        outcome: judged.outcome,
        masked: judged.masked || undefined,
        output: lines(judged.lines),
        chatter:
          judged.chatter.length > 0
            ? judged.chatter.map((line) => markOf(errorShape(cut(clean(line), LINE))))
            : undefined,
        remote: short(remoteIn(command, raw.output ?? ''), NAME),
      };
    }
    case 'edit': {
      const path = short(raw.path, NAME) ?? '';
      return {
        ...base,
        kind: 'edit',
        path,
        outcome: raw.outcome,
        created: raw.created || undefined,
        output: errorOf(raw),
      };
    }
    case 'skill':
      return {
        ...base,
        kind: 'skill',
        name: short(raw.name, NAME) ?? '',
        via: raw.via,
        outcome: raw.outcome,
        args: short(raw.args, PROMPT_HEAD),
        dir: short(raw.dir, NAME),
        expanded: raw.expanded || undefined,
        output: errorOf(raw),
      };
  }
}

export function eventId(rawId: string): string {
  return digest(rawId, 14);
}

/** The first line says what is wrong. Of the text that an edit looked for, only its kind of indentation is kept. */
function toolError(output: string): string {
  const line = (output.split('\n', 1)[0] ?? '').replace(/<\/?tool_use_error>/g, '');
  return output.includes('\nString: \t') ? `${line} (tab-indented)` : line;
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
