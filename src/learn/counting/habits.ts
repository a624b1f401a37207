import { basename, dirname, extname } from 'node:path';
import { addTo, commonest, groupBy, sharedCount, unique } from '../../common/collections.js';
import { type Action, type CommandPart, conversationsOf, type History, sightingOf } from '../history.js';
import { type Counted, commonestFirst, counting } from './signal.js';

export interface RecurringCommand extends Counted {
  kind: 'command';
  name: string;
  runs: (Action & { part: CommandPart })[];
  /** The kind of file whose change it follows far more often than chance would have it. */
  after?: string;
}

/** Files that change together, or one file or kind of file that keeps changing. */
export interface RecurringEdit extends Counted {
  kind: 'edit';
  paths: string[];
  /** The conversations in which any of them changed. */
  anyChanged: number;
}

/** When a kind of file first changed in each conversation. */
type FirstEdits = { kind: string; firstAt: Map<string, number> };

const MIN_CONVERSATIONS = 3;
const BUSY_SHARE = 0.1;
const TOGETHER = 0.6;
const MAX_TOGETHER = 5;
const MAX_FILES_COMPARED = 200;

export function recurringCommands(history: History): RecurringCommand[] {
  const runs = history.actions.flatMap((action) =>
    action.step.outcome === 'denied'
      ? []
      : history.partsOf(action.step).flatMap((part) => (part.looks ? [] : { ...action, part })),
  );
  const edits = [...editsByKind(history)].map(([kind, own]): FirstEdits => {
    const latestFirst = own.toSorted((a, b) => b.step.at - a.step.at);
    return { kind, firstAt: new Map(latestFirst.map(({ episode, step }) => [episode.conversation, step.at])) };
  });
  return commonestFirst(
    [...groupBy(runs, ({ part }) => part.key)].flatMap(([name, own]) => {
      const worked = own.filter(({ step }) => step.outcome !== 'failed');
      const counted = counting(
        `command ${name}`,
        worked.map((run) => sightingOf(run)),
      );
      if (counted.conversations < MIN_CONVERSATIONS) return [];
      return [{ kind: 'command' as const, name, runs: own, after: changeBefore(history, worked, edits), ...counted }];
    }),
  );
}

export function recurringEdits(history: History): RecurringEdit[] {
  const files = [...editsByKind(history)]
    .map(([path, edits]) => ({ path, edits, seen: new Set(conversationsOf(edits)) }))
    .sort((a, b) => b.seen.size - a.seen.size)
    .slice(0, MAX_FILES_COMPARED);
  const taken = new Set<string>();
  const found = files.flatMap((file) => {
    if (taken.has(file.path)) return [];
    let shared = file.seen;
    const set = [file];
    for (const other of file.path.startsWith('**') ? [] : files) {
      if (other === file || taken.has(other.path) || set.length === MAX_TOGETHER) continue;
      if (
        other.path.startsWith('**') ||
        set.some(({ path }) => isKindOf(path, other.path) || isKindOf(other.path, path))
      )
        continue;
      const both = sharedCount(shared, other.seen);
      if (both < MIN_CONVERSATIONS || both < TOGETHER * Math.max(file.seen.size, other.seen.size)) continue;
      shared = new Set([...shared].filter((conversation) => other.seen.has(conversation)));
      set.push(other);
    }
    const paths = set.map(({ path }) => path).sort();
    for (const path of paths) taken.add(path);
    const edits = set.flatMap((each) => each.edits).filter(({ episode }) => shared.has(episode.conversation));
    const last = [
      ...groupBy(
        edits.sort((a, b) => b.step.at - a.step.at),
        ({ episode }) => episode.conversation,
      ).values(),
    ];
    const anyChanged = new Set(set.flatMap(({ seen }) => [...seen])).size;
    const counted = counting(
      `edit ${paths}`,
      last.map(([edit]) => sightingOf(edit as Action)),
    );
    return [{ kind: 'edit' as const, paths, anyChanged, ...counted }];
  });
  // Most files that change in a few conversations are merely being worked on.
  return commonestFirst(
    found.filter(
      ({ paths, conversations }) =>
        paths.length > 1 ||
        (paths[0]?.includes('*.') && conversations > MIN_CONVERSATIONS) ||
        conversations >= BUSY_SHARE * history.conversations.length,
    ),
  );
}

function isKindOf(kind: string, path: string): boolean {
  return kind.includes('*') && dirname(kind) === dirname(path);
}

/** The commonest spelling of a command, with a placeholder for each argument that is seldom the same. */
export function usualForm(parts: CommandPart[]): string {
  const length = commonest(parts.map(({ words }) => words.length));
  const alike = parts.filter(({ words }) => words.length === length);
  const text = commonest(alike.map(({ words }) => JSON.stringify(words))) ?? '[]';
  const words: string[] = JSON.parse(text);
  const named = (parts[0]?.key ?? '').split(' ');
  const isSteady = (word: string, at: number): boolean =>
    named.includes(word) || at === 0 || 2 * alike.filter((part) => part.words[at] === word).length > alike.length;
  return words
    .map((word, at) =>
      isSteady(word, at)
        ? word
        : word.replace(/^(-[\w-]*=?|\w+=)?(.*)$/s, (_, name = '', value) => name + (value && '<value>')),
    )
    .join(' ')
    .replace(/<value>(?: <value>)+/g, '<value>');
}

/** By path, by a name that several folders have, and for a file that was written whole by `folder/*.extension` too. Only those of several conversations. */
function editsByKind({ actions }: History): Map<string, Action[]> {
  const edits = new Map<string, Action[]>();
  for (const action of actions) {
    const { step } = action;
    if (
      step.kind !== 'edit' ||
      step.outcome === 'failed' ||
      step.outcome === 'denied' ||
      /^(?:[~/]|\w:)/.test(step.path)
    )
      continue;
    addTo(edits, step.path, action);
    addTo(edits, `**/${basename(step.path)}`, action);
    if (step.created) addTo(edits, step.path.replace(/[^/]*$/, `*${extname(step.path)}`), action);
  }
  const isKind = ([kind, own]: [string, Action[]]): boolean =>
    !kind.startsWith('**/') ||
    unique(own.map(({ step }) => (step.kind === 'edit' ? step.path : ''))).length >= MIN_CONVERSATIONS;
  return new Map([...edits].filter((entry) => conversationsOf(entry[1]).length >= MIN_CONVERSATIONS && isKind(entry)));
}

function changeBefore(history: History, runs: Action[], edits: FirstEdits[]): string | undefined {
  const lastRun = new Map(runs.map(({ episode, step }) => [episode.conversation, step.at]));
  if (2 * lastRun.size > history.conversations.length) return undefined;
  let best: { kind?: string; followed: number } = { followed: 0 };
  for (const { kind, firstAt } of edits) {
    const needed = TOGETHER * Math.max(lastRun.size, firstAt.size);
    if (Math.min(lastRun.size, firstAt.size) < needed) continue;
    let followed = 0;
    for (const [conversation, at] of firstAt) if (at < (lastRun.get(conversation) ?? 0)) followed++;
    if (followed >= needed && followed > best.followed) best = { kind, followed };
  }
  return best.kind;
}
