import { basename } from 'node:path';
import { digest } from '../../common/text/hash.js';
import type { EventSink, LogFile, RawConversation } from '../reader.js';
import { type Entry, eventIdsOf, Recorder, type Step } from './recorder.js';
import { timeInPath } from './written-time.js';

export type RenderedEntry = Entry & {
  at?: number;
  bySubagent?: boolean;
  /** It looked like a call until more of the file was seen. */
  neverRan?: boolean;
};

/** A conversation as text made for people to read, where nothing but the conversation itself may have an id. */
export interface Rendering {
  /** The agent's own id for the conversation. */
  id?: string;
  /** Tells it from others that open with the same words, when there is no `id`. By default, the file's name. */
  label?: string;
  agent: string;
  folder: string;
  startedAt?: number;
  /** A date in the file's name tells when it was saved, which may be long after the conversation. */
  namedWhenSaved?: boolean;
  entries: RenderedEntry[];
}

const DOCUMENT_NAME = /^(?:README|CLAUDE|AGENTS|GEMINI|SKILL|MEMORY|CONTRIBUTING|CHANGELOG)\./;
/** Beside their logs, agents keep plans, notes and saved output, which may quote a conversation but are not one. */
const SIDE_FOLDER = /\/\.gemini\/tmp\/|\/projects\/-[^/]*\/memory\//;
/** A file's name, with the folders above it if they are a date. */
const DATED_NAME = /(?:20\d\d[-/]\d\d[-/]\d\d)?\/[^/]*$/;

export function mayBeRendering(path: string): boolean {
  return /\.(?:md|markdown|txt)$/i.test(path) && !DOCUMENT_NAME.test(basename(path)) && !SIDE_FOLDER.test(path);
}

/** Gives a rendering's entries ids and times. It waits until the agent has answered, as the ids hang on the opening. */
export function recordRendering(rendering: Rendering, file: LogFile, sink: EventSink): void {
  const { agent, folder } = rendering;
  const entries = rendering.entries.filter((entry, index, all) => !isExpansion(entry, all[index - 1]));
  const opening = entries.find(({ kind }) => kind === 'prompt' || kind === 'call');
  if (!opening || !entries.some(({ kind }) => kind === 'say' || kind === 'call')) return;

  const label = rendering.id ?? rendering.label ?? [DATED_NAME.exec(file.path)?.[0], folder];
  // One conversation may be saved in parts that share its id, so each part's events are kept apart by its opening.
  const scope = digest(JSON.stringify([label, contentOf(opening)]));
  const said = entries.find((entry) => entry.at !== undefined)?.at ?? rendering.startedAt;
  const named = timeInPath(file.path);
  const isDated = said !== undefined || (named !== undefined && !rendering.namedWhenSaved);
  const anonymous = rendering.id ? undefined : isDated ? 'dated' : 'undated';
  const conversation: RawConversation = { id: rendering.id ?? scope, agent, folder, rendered: true, anonymous };
  let at = said ?? named ?? Math.floor(file.modifiedAt);

  const seen = new Map<string, number>();
  const [happened, withdrawn]: [Step[], Step[]] = [[], []];
  for (const [position, { at: written, bySubagent, neverRan, ...entry }] of entries.entries()) {
    // A prompt may be half written, so it is known by its number; a call is known by what it says.
    const key = entry.kind === 'call' ? digest(contentOf(entry), 10) : entry.kind;
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    at = Math.max(at, written ?? at);
    (neverRan ? withdrawn : happened).push({
      place: { id: `${scope}:${key}:${count}`, at, position, bySubagent },
      entry,
    });
  }
  new Recorder(sink, conversation).record(happened);
  if (withdrawn.length > 0) sink.retract(conversation, eventIdsOf(withdrawn, conversation));
}

/** Claude Code puts a slash command's own text in the user's name, at the same moment and unmarked. */
function isExpansion(entry: RenderedEntry, before: RenderedEntry | undefined): boolean {
  if (entry.kind !== 'prompt' || before?.kind !== 'prompt' || entry.at === undefined) return false;
  return entry.at === before.at && /^<command-(?:name|message)>/.test(before.text) && !entry.text.startsWith('<');
}

function contentOf(entry: Entry): string {
  if (entry.kind === 'call') return JSON.stringify(entry.call.input);
  return entry.kind === 'skill' ? entry.name : entry.text.replace(/\s+/g, '');
}
