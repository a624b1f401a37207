import { addTo, compareText, memoised, sharedCount, unique } from '../common/collections.js';
import type { LogEvent } from '../common/events.js';
import { digest } from '../common/text/hash.js';
import { HOUR_MS } from '../common/time.js';
import { eventsOf } from '../store/conversations.js';
import type { Database } from '../store/database.js';
import { type Form, foldInto, listForms } from '../store/twins.js';

export interface Folded {
  twin: string;
  original: string;
  /** The twin's, which are no longer stored. */
  events: LogEvent[];
}

const COMPARED_CHARACTERS = 60;
/** A rendering may wrap, shorten or leave out some prompts, and far more of the work. */
const SHARED_PROMPTS = 0.75;
const SHARED_WORK = 0.5;
/** Two conversations do not share this many different prompts, and their answers too, by being about the same job. */
export const UNMISTAKABLE_PROMPTS = 4;
const CLOCK_SLACK_MS = 2 * HOUR_MS;

/**
 * Finds the renderings with no id that are another form of a stored conversation, and folds each into that one.
 * The same job done twice reads much the same, and must count twice: so a short rendering matches only a
 * conversation in another format, whose time fits, and which no other rendering of its format has matched.
 */
export function foldTwins(db: Database): Folded[] {
  return db.transaction(() => {
    const forms = listForms(db).map((form) => ({ ...form, keys: new Set(form.prompts.map(keyOf).filter(Boolean)) }));
    const byPrompt = new Map<string, typeof forms>();
    for (const form of forms) for (const key of form.keys) addTo(byPrompt, key, form);
    const workOf = memoised((form: Form) => workIn(eventsOf(db, form.id)));

    const gone = new Set<Form>();
    return forms
      .filter(({ anonymous }) => anonymous)
      .sort(rank)
      .flatMap((twin) => {
        const isUnmistakable = twin.keys.size >= UNMISTAKABLE_PROMPTS;
        const original = unique([...twin.keys].slice(0, 3).flatMap((key) => byPrompt.get(key) ?? []))
          .filter((other) => isUnmistakable || (other.format !== twin.format && !other.folded.includes(twin.format)))
          .filter((other) => !gone.has(other) && rank(other, twin) < 0 && mayBeSame(twin, other))
          .filter((other) => sharedCount(twin.keys, other.keys) >= SHARED_PROMPTS * twin.keys.size)
          .sort((a, b) => Math.abs(a.endedAt - twin.startedAt) - Math.abs(b.endedAt - twin.startedAt))
          .find((other) => sharedCount(workOf(twin), workOf(other)) >= Math.max(1, SHARED_WORK * workOf(twin).size));
        if (!original) return [];
        const events = eventsOf(db, twin.id);
        foldInto(db, twin, original);
        gone.add(twin);
        original.folded.push(twin.format, ...twin.folded);
        return [{ twin: twin.id, original: original.id, events }];
      });
  });
}

/** A digest of the first prompt and the first reply, which every form of a conversation shares. */
export function openingOf(events: LogEvent[]): string | undefined {
  const [prompt, reply] = ['prompt', 'reply'].map((kind) => events.find((event) => event.kind === kind));
  const keys = [prompt, reply].map((event) => (event && 'text' in event ? keyOf(event.text) : ''));
  return keys.every(Boolean) ? digest(`opening ${keys.join(' ')}`) : undefined;
}

/** The form to keep comes first: one with an id, then the fuller, then one that says when it was held. */
function rank(a: Form, b: Form): number {
  return (
    Number(Boolean(a.anonymous)) - Number(Boolean(b.anonymous)) ||
    b.prompts.length - a.prompts.length ||
    compareText(a.anonymous ?? '', b.anonymous ?? '') ||
    a.startedAt - b.startedAt ||
    compareText(a.id, b.id)
  );
}

function mayBeSame(a: Form, b: Form): boolean {
  const isAfter = (later: Form, other: Form): boolean => later.startedAt > other.endedAt + CLOCK_SLACK_MS;
  const dayOf = ({ startedAt }: Form): string => new Date(startedAt).toDateString();
  if (a.project && b.project && a.project !== b.project) return false;
  // A date with no time is read as midnight. An undated form was saved at any time after its conversation.
  return (
    dayOf(a) === dayOf(b) ||
    ((a.anonymous === 'undated' || !isAfter(a, b)) && (b.anonymous === 'undated' || !isAfter(b, a)))
  );
}

function workIn(events: LogEvent[]): Set<string> {
  const texts = events.map((event) =>
    event.kind === 'command' ? event.command : event.kind === 'reply' ? event.text : '',
  );
  return new Set(texts.map(keyOf).filter(Boolean));
}

/** Letters and digits alone survive Markdown, wrapping and the terminal. A form that names no folder has longer paths. */
function keyOf(text: string): string {
  return text
    .replace(/(?<![\w.~/-])[\w.~/-]*\//g, '')
    .replace(/[^\p{L}\p{N}]+/gu, '')
    .slice(0, COMPARED_CHARACTERS)
    .toLowerCase();
}
