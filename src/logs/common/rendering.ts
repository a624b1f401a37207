import { digest } from '../../text/hash.js';
import type { EventSink, LogFile } from '../reader.js';
import { Recorder } from './recorder.js';
import type { ToolCall } from './tools.js';
import { timeInPath } from './written-time.js';

export type Entry = { at?: number; bySubagent?: boolean } & (
  | { kind: 'prompt' | 'say'; text: string }
  // `neverRan` is for what looked like a call until more of the file was seen.
  | { kind: 'call'; call: ToolCall; neverRan?: boolean }
);

/** A conversation as text made for people to read, where nothing but the conversation itself may have an id. */
export interface Rendering {
  /** The agent's own id for the conversation. */
  id?: string;
  /** Tells it from others that open with the same words, when there is no `id`. By default, the file's name. */
  label?: string;
  agent: string;
  folder: string;
  startedAt?: number;
  entries: Entry[];
}

/** A file's name, with the folders above it if they are a date. */
const DATED_NAME = /(?:20\d\d[-/]\d\d[-/]\d\d)?\/[^/]*$/;

/** Gives a rendering's entries ids and times. It waits until the agent has answered, as the ids hang on the opening. */
export function recordRendering(rendering: Rendering, file: LogFile, sink: EventSink): void {
  const { agent, folder, entries } = rendering;
  const opening = entries.find((entry) => entry.kind === 'prompt') ?? entries.find((entry) => entry.kind === 'call');
  if (!opening || entries.every((entry) => entry.kind === 'prompt')) return;

  const label = rendering.label ?? [DATED_NAME.exec(file.path)?.[0], folder];
  // One conversation may be saved in parts that share its id, so each part's events are kept apart by its opening.
  const scope = digest(JSON.stringify([rendering.id ?? label, contentOf(opening)]));
  const conversation = { id: rendering.id ?? scope, agent, folder, rendered: true };
  const recorder = new Recorder(sink, conversation);
  const seen = new Map<string, number>();
  const firstTime = entries.find((entry) => entry.at !== undefined)?.at;
  let at = firstTime ?? rendering.startedAt ?? timeInPath(file.path) ?? Math.floor(file.modifiedAt);

  for (const [position, entry] of entries.entries()) {
    // A prompt may be half written, so it is known by its number; a call is known by what it says.
    const key = entry.kind === 'call' ? digest(contentOf(entry), 10) : entry.kind;
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    at = Math.max(at, entry.at ?? at);
    const place = { id: `${scope}:${key}:${count}`, at, position, bySubagent: entry.bySubagent };
    if (entry.kind !== 'call') recorder[entry.kind](place, entry.text);
    else if (entry.neverRan) sink.retract(conversation, [place.id]);
    else recorder.call(place, entry.call);
  }
  recorder.finish();
}

function contentOf(entry: Entry): string {
  return entry.kind === 'call' ? JSON.stringify(entry.call.input) : entry.text.replace(/\s+/g, '');
}
