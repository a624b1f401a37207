import { groupBy } from '../common/collections.js';
import type { Episode } from '../common/events.js';
import { callsOf } from '../learn/mine/work/calls.js';
import { kindOfFile } from '../learn/mine/work/files.js';
import { typicalCommand } from '../learn/mine/work/typical.js';
import { type Action, conversationsOf, lastByKey, worksOf } from '../learn/mine/work/work.js';

/** What the commands in a job's episodes did. */
export interface Runs {
  /** The successful runs of a command that was the last thing done on its line, oldest first. */
  of(command: string): Action[];
  /** What is usually consulted before the first edit, such as `git log`. Plain reading and searching is left out. */
  usualLooks(): string[];
  /** Whether, in the episodes that have both, a command mostly came after another. */
  usuallyFollows(command: string, other: string): boolean;
  /** Whether most episodes change a file. */
  usuallyEdits(): boolean;
  /** The last file that was made to a pattern such as `folder/*.md`. */
  latestCreated(pattern: string): string | undefined;
}

const MAX_CLOSING_LINE = 80;
const USUAL_SHARE = 1 / 3;
const USUAL_CONVERSATIONS = 3;
const MAX_LOOKS = 2;

export function runsIn(episodes: Episode[]): Runs {
  const works = worksOf(
    episodes.toSorted((a, b) => a.at - b.at),
    new Set(),
  );
  // A closing line is a check's wherever the line has one, and otherwise the last command's.
  const endsLine = (action: Action): boolean => {
    const line = action.work.actions.filter(({ step, role }) => step === action.step && role !== 'look');
    return line.at(-1) === action && (Boolean(action.call?.isCheck) || !line.some(({ call }) => call?.isCheck));
  };
  const isLook = (action: Action): boolean =>
    action.call !== undefined &&
    action.outcome === 'ok' &&
    action.role === 'look' &&
    !isAimlessLook(action) &&
    !action.work.actions.slice(0, action.index).some(({ file }) => file);
  const byKey = groupBy(
    works.flatMap(({ actions }) => actions),
    ({ key }) => key,
  );
  return {
    of: (command) => (byKey.get(keyOf(command)) ?? []).filter((run) => run.outcome === 'ok' && endsLine(run)),
    usualLooks: () =>
      [...lastByKey(works, isLook).values()]
        .filter((runs) => runs.length >= USUAL_SHARE * works.length && conversationsOf(runs) >= USUAL_CONVERSATIONS)
        .sort((a, b) => b.length - a.length)
        .slice(0, MAX_LOOKS)
        .map(typicalCommand),
    usuallyFollows(command, other) {
      const keys = [keyOf(command), keyOf(other)];
      const orders = works.flatMap(({ actions }) => {
        const [own = -1, others = -1] = keys.map((wanted) => actions.findLastIndex(({ key }) => key === wanted));
        return own < 0 || others < 0 ? [] : own > others;
      });
      return 2 * orders.filter(Boolean).length > orders.length;
    },
    usuallyEdits: () => 2 * works.filter(({ actions }) => actions.some(({ file }) => file)).length > works.length,
    latestCreated: (pattern) =>
      works
        .flatMap(({ episode }) => episode.steps)
        .flatMap((step) => (step.kind === 'edit' && step.created && step.outcome === 'ok' ? step.path : []))
        .findLast((path) => kindOfFile(path) === pattern),
  };
}

/** The latest form of the line that these runs usually end with, its numbers aside. */
export function closingLine(runs: Action[]): string | undefined {
  const lines = runs.flatMap(({ step: { output } }) => (output && output.length <= MAX_CLOSING_LINE ? output : []));
  const shapes = [...groupBy(lines, (line) => line.replace(/[\d.]+\w*/g, '0').replace(/\s+/g, ' ')).values()];
  const usual = shapes.sort((a, b) => b.length - a.length)[0] ?? [];
  return usual.length > 1 && usual.length >= USUAL_SHARE * lines.length
    ? usual.at(-1)?.replace(/\s+/g, ' ')
    : undefined;
}

/** Plain reading and searching, as opposed to consulting a source such as `git log`. */
export function isAimlessLook({ role, key }: Action): boolean {
  return role === 'look' && (!key.includes(' ') || /^git (?:status|diff)$/.test(key));
}

/** What a command does, the same for all its spellings. */
export function keyOf(command: string): string {
  return callOf(command)?.key ?? command;
}

export function isHandIn(command: string): boolean {
  return /^git (?:add|commit|push)$/.test(keyOf(command));
}

/** By a command's key, which for a deletion has the folder when that is a telling one. */
export function isHousekeeping(key: string): boolean {
  return /^(?:mkdir|rm|rmdir|mv|cp|touch|export|sleep)$/.test(key);
}

export function isEveryday(command: string): boolean {
  return callOf(command)?.role === 'routine';
}

/** A well-known tool, put to its usual use. */
export function isGeneralTool(command: string): boolean {
  return callOf(command)?.role === 'known';
}

/** A build, test or lint. */
export function isCheck(command: string): boolean {
  return callOf(command)?.isCheck ?? false;
}

function callOf(command: string): ReturnType<typeof callsOf>[number] | undefined {
  return callsOf(command.replace(/<[\w -]+>/g, '0')).at(-1);
}
