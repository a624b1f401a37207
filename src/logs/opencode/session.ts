import type { Outcome } from '../../common/events.js';
import { parseJson } from '../../common/files.js';
import { outcomeOfCode, outcomeShownIn } from '../common/exit-status.js';
import { contentText, type Fields, fieldsOf, listOf, stringOf, timeOf } from '../common/json.js';
import { eventIdsOf, type LoggedEntry, mentionsOf, type PlacedEntry, Recorder } from '../common/recorder.js';
import { folderWithin, kindOfTool, type ToolCall } from '../common/tools.js';
import type { EventSink } from '../reader.js';

/**
 * Records one session. `info` is its row or its JSON, which spell their fields differently.
 * `root` is the session that the person had, when this one is a subagent's.
 */
export function recordSession(info: Fields, messages: Iterable<Fields>, sink: EventSink, root?: Fields): void {
  const parent = stringOf(root?.id, info.parent_id, info.parentID);
  const folder = stringOf(info.directory, fieldsOf(info.location).directory);
  const conversation = {
    id: parent || stringOf(info.id),
    agent: 'opencode',
    folder: stringOf(root?.directory, folder),
    headless: isScripted(root ?? info),
  };
  const createdAt = timeOf(info.time_created ?? fieldsOf(info.time).created) ?? 0;
  const isFork = Boolean(info.fork_session_id) || /\(fork #\d+\)$/.test(stringOf(info.title));

  const recorder = new Recorder(sink, conversation);
  // What `/undo` took back stays in the session until the next prompt.
  const revert = fieldsOf(typeof info.revert === 'string' ? parseJson(info.revert) : info.revert);
  const undone: PlacedEntry[] = [];
  let isUndone = false;
  let position = 0;

  for (const message of messages) {
    const at = timeOf(fieldsOf(message.time).created ?? message.time_created) ?? createdAt;
    // A fork copies its parent's messages under new ids, but with their old times.
    if (isFork && at < createdAt) continue;
    isUndone ||= revert.messageID !== undefined && message.id === revert.messageID;
    const counts = new Map<string, number>();
    for (const entry of entriesOf(message)) {
      const index = counts.get(entry.kind) ?? 0;
      counts.set(entry.kind, index + 1);
      const cwd = folderWithin(folder || undefined, entry.kind === 'call' ? stringOf(entry.call.input.workdir) : '');
      const id = `${stringOf(info.id)}:${stringOf(message.id)}:${entry.kind}${index}`;
      const step = { entry, place: { id, at, position: position++, cwd, bySubagent: parent ? true : undefined } };
      if (isUndone) undone.push(step);
      else recorder.add(step);
    }
  }
  recorder.giveReply();
  if (undone.length > 0) sink.retract(conversation, eventIdsOf(undone, conversation));
}

/** `opencode run` has nobody to ask, and says so in the session's permissions. */
function isScripted({ permission }: Fields): boolean {
  const rules = listOf(typeof permission === 'string' ? parseJson(permission) : permission);
  return rules.some((rule) => rule.permission === 'question' && rule.action === 'deny');
}

/** A message in either shape: 1.x has a `role` and `parts`, 2.x a `type` and `text` or `content`. */
function entriesOf(message: Fields): LoggedEntry[] {
  const parts = listOf(message.parts ?? message.content);
  switch (message.role ?? message.type) {
    case 'user': {
      const typed = parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored);
      const skills = listOf(message.skills).map((skill) => skillEntry(stringOf(skill.name, skill.id)));
      const files = parts.flatMap(
        ({ type, url }) => (type === 'file' && /^file:/.test(stringOf(url)) && folderWithin('', stringOf(url))) || [],
      );
      return [{ kind: 'prompt', text: stringOf(message.text) || contentText(typed) }, ...skills, ...mentionsOf(files)];
    }
    case 'assistant':
      // A summary is written for compaction, not to the person.
      return message.summary === true ? [] : parts.flatMap(partEntries);
    case 'skill':
      return [skillEntry(stringOf(message.name, message.skill))];
    case 'shell': {
      const output = stringOf(message.output, fieldsOf(message.output).output);
      return [{ kind: 'call', call: { name: 'shell', input: message, outcome: outcomeOfCode(message.exit), output } }];
    }
    default:
      return [];
  }
}

function skillEntry(name: string): LoggedEntry {
  return { kind: 'skill', name, expanded: true };
}

function partEntries(part: Fields): LoggedEntry[] {
  if (part.type === 'text' && !part.synthetic) return [{ kind: 'say', text: stringOf(part.text) }];
  return part.type === 'tool'
    ? [{ kind: 'call', call: callOf(stringOf(part.tool, part.name), fieldsOf(part.state)) }]
    : [];
}

function callOf(name: string, state: Fields): ToolCall {
  const output = stringOf(state.error, fieldsOf(state.error).message, state.output) || contentText(state.content);
  return { name, input: fieldsOf(state.input), outcome: outcomeOf(name, state, output), output };
}

function outcomeOf(name: string, state: Fields, output: string): Outcome {
  if (state.status === 'error') {
    if (outcomeShownIn(output) === 'denied' || /rule which prevents|^permission (?:denied:|rejected)/i.test(output))
      return 'denied';
    return /aborted|interrupted/i.test(output.slice(0, 60)) ? 'unknown' : 'failed';
  }
  if (state.status !== 'completed') return 'unknown';
  // A command is `completed` whatever its exit status.
  return kindOfTool(name) === 'shell' ? outcomeOfCode(fieldsOf(state.metadata ?? state.structured).exit) : 'ok';
}
