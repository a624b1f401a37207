import { basename } from 'node:path';
import { digest } from '../../common/text/hash.js';
import type { EventSink, LogFile, RawConversation } from '../reader.js';
import { eventIdsOf, type LoggedEntry, type PlacedEntry, Recorder } from './recorder.js';
import { timeInPath } from './written-time.js';

export type RenderedEntry = LoggedEntry & {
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
}

const DOCUMENT_NAME = /^(?:README|CLAUDE|AGENTS|GEMINI|SKILL|MEMORY|CONTRIBUTING|CHANGELOG)\./;
/** Beside their logs, agents keep plans, notes and saved output, which may quote a conversation but are not one. */
const SIDE_FOLDER = /\/\.gemini\/tmp\/|\/projects\/-[^/]*\/memory\//;
/** A file's name, with the folders above it if they are a date. */
const DATED_NAME = /(?:20\d\d[-/]\d\d[-/]\d\d)?\/[^/]*$/;

const MAX_COUNTED_CALLS = 100_000;

export function mayBeRendering(path: string): boolean {
  return /\.(?:md|markdown|txt)$/i.test(path) && !DOCUMENT_NAME.test(basename(path)) && !SIDE_FOLDER.test(path);
}

/** Gives a rendering's entries ids and times, a piece of the file at a time. */
export class RenderingRecorder {
  readonly #rendering: Rendering;
  readonly #file: LogFile;
  readonly #sink: EventSink;
  readonly #counts = new Map<string, number>();
  #waiting: RenderedEntry[] = [];
  #begun: { scope: string; conversation: RawConversation; recorder: Recorder } | undefined;
  #before: RenderedEntry | undefined;
  #position = 0;
  #at = 0;

  constructor(rendering: Rendering, file: LogFile, sink: EventSink) {
    this.#rendering = rendering;
    this.#file = file;
    this.#sink = sink;
  }

  add(entries: RenderedEntry[]): void {
    const own = entries.filter((entry, index) => !isExpansion(entry, entries[index - 1] ?? this.#before));
    this.#before = entries.at(-1);
    this.#waiting = this.#waiting.concat(own);
    this.#begun ??= this.#begin(this.#waiting);
    if (!this.#begun) return;
    const { scope, conversation, recorder } = this.#begun;
    const [happened, withdrawn]: [PlacedEntry[], PlacedEntry[]] = [[], []];
    for (const { at, bySubagent, neverRan, ...entry } of this.#waiting.splice(0)) {
      this.#at = Math.max(this.#at, at ?? 0);
      const place = { id: `${scope}:${this.#keyOf(entry)}`, at: this.#at, position: this.#position++, bySubagent };
      (neverRan ? withdrawn : happened).push({ place, entry });
    }
    recorder.record(happened);
    if (withdrawn.length > 0) this.#sink.retract(conversation, eventIdsOf(withdrawn, conversation));
  }

  /** A prompt may be half written, so it is known by its number; a call is known by what it says. */
  #keyOf(entry: LoggedEntry): string {
    const key = entry.kind === 'call' ? digest(contentOf(entry), 10) : entry.kind;
    if (this.#counts.size > MAX_COUNTED_CALLS && !this.#counts.has(key)) return `${key}:@${this.#position}`;
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    return `${key}:${count}`;
  }

  /** It waits until the agent has answered, as the ids hang on the opening. */
  #begin(entries: RenderedEntry[]): { scope: string; conversation: RawConversation; recorder: Recorder } | undefined {
    const { id, label, agent, folder, startedAt, namedWhenSaved } = this.#rendering;
    const { path, modifiedAt } = this.#file;
    const opening = entries.find(({ kind }) => kind === 'prompt' || kind === 'call');
    if (!opening || !entries.some(({ kind }) => kind === 'say' || kind === 'call')) return undefined;

    // One conversation may be saved in parts that share its id, so each part's events are kept apart by its opening.
    const scope = digest(JSON.stringify([id ?? label ?? [DATED_NAME.exec(path)?.[0], folder], contentOf(opening)]));
    const said = entries.find((entry) => entry.at !== undefined)?.at ?? startedAt;
    const named = timeInPath(path);
    const isDated = said !== undefined || (named !== undefined && !namedWhenSaved);
    const anonymous = id ? undefined : isDated ? 'dated' : 'undated';
    const conversation: RawConversation = { id: id ?? scope, agent, folder, rendered: true, anonymous };
    this.#at = said ?? named ?? Math.floor(modifiedAt);
    return { scope, conversation, recorder: new Recorder(this.#sink, conversation) };
  }
}

/** Claude Code puts a slash command's own text in the user's name, at the same moment and unmarked. */
function isExpansion(entry: RenderedEntry, before: RenderedEntry | undefined): boolean {
  if (entry.kind !== 'prompt' || before?.kind !== 'prompt' || entry.at === undefined) return false;
  return entry.at === before.at && /^<command-(?:name|message)>/.test(before.text) && !entry.text.startsWith('<');
}

function contentOf(entry: LoggedEntry): string {
  if (entry.kind === 'call') return JSON.stringify(entry.call.input);
  return entry.kind === 'skill' ? entry.name : entry.text.replace(/\s+/g, '');
}
