import { commonest, groupBy, memoised, sharedCount, unique } from '../../common/collections.js';
import { errorShape, isSummary } from '../../common/shell/error-lines.js';
import { type Action, conversationsOf, errorsOf, type History, sightingOf } from '../history.js';
import { type Counted, commonestFirst, counting } from './signal.js';

/** An error line that comes back, in calls that failed or that passed. */
export interface RecurringFailure extends Counted {
  kind: 'failure';
  /** The line as each call printed it. */
  hits: Hit[];
}

export type Hit = Action & { line: string };

const MIN_CONVERSATIONS = 2;
const OWN_GROUP_CONVERSATIONS = 3;
const OUTLINE_WORDS = 7;
/** Two lines that share this much of their calls are one failure. */
const SAME_CALLS = 0.7;

export function recurringFailures({ actions }: History): RecurringFailure[] {
  const hits = actions.flatMap((action) => {
    const lines = errorsOf(action.step);
    return lines ? lines.split('\n').map((line) => ({ ...action, line })) : [];
  });
  const causes = groupsOf(hits.filter(({ line }) => !isSummary(line)));
  // A line that says only that something failed counts where no other line recurs.
  const explained = new Set(causes.flatMap(({ hits }) => hits.map(({ step }) => step)));
  const summaries = groupsOf(hits.filter(({ line, step }) => !explained.has(step) && isSummary(line)));

  const kept: { failure: RecurringFailure; calls: Set<unknown> }[] = [];
  for (const failure of commonestFirst([...causes, ...summaries])) {
    const calls = new Set(failure.hits.map(({ step }) => step));
    const isKnown = kept.some(
      (other) => sharedCount(calls, other.calls) >= SAME_CALLS * Math.max(calls.size, other.calls.size),
    );
    if (!isKnown) kept.push({ failure, calls });
  }
  return kept.map(({ failure }) => failure);
}

export function typicalLine({ hits }: RecurringFailure): string {
  return commonest(hits.map(({ line }) => line)) ?? '';
}

/** The longest run of words that every one of its lines has, up to the first path or number. */
export function errorSignature(failure: RecurringFailure): string {
  const lines = unique(failure.hits.map(({ line }) => line));
  const runs = typicalLine(failure).split(/\S*(?:[/\\…]|\[REDACTED)\S*|\S*(?<![A-Z\d])\d\S*| \([\w-]+\)$/);
  let best = '';
  for (const words of runs.map((run) => run.trim().split(' '))) {
    for (let [from, to] = [0, 1]; to <= words.length; ) {
      const text = words.slice(from, to).join(' ');
      if (!lines.every((line) => line.includes(text))) from++;
      else if (to++ && text.length > best.length) best = text;
    }
  }
  return best;
}

/** Lines of one shape go together. Those that differ only in a name do too, unless one name is common by itself. */
function groupsOf(hits: Hit[]): RecurringFailure[] {
  const [shapeOf, outlineOf] = [memoised(errorShape), memoised(outline)];
  const shapes = [...groupBy(hits, ({ line }) => shapeOf(line))];
  const isCommon = ([, same]: [string, Hit[]]): boolean => conversationsOf(same).length >= OWN_GROUP_CONVERSATIONS;
  const rare = shapes.filter((shape) => !isCommon(shape)).flatMap(([, same]) => same);
  return [...shapes.filter(isCommon), ...groupBy(rare, ({ line }) => outlineOf(line) || shapeOf(line))]
    .map(([name, same]) => ({
      kind: 'failure' as const,
      hits: same.toSorted((a, b) => a.step.at - b.step.at),
      ...counting(
        `failure ${name}`,
        same.map((hit) => sightingOf(hit)),
      ),
    }))
    .filter(({ conversations }) => conversations >= MIN_CONVERSATIONS);
}

/** A line's first plain words and codes, without what it quotes. Empty when too little is left. */
function outline(line: string): string {
  const words = line
    .replace(/(['"`‘“]).*?(?:\1|[’”])/g, ' ')
    .split(/\s+/)
    .map((word) => word.replace(/[:,.;!]$/, ''))
    .filter(
      (word) =>
        (/^(?:\p{L}\P{Lu}*|\p{Lu}+)$/u.test(word) && /^\p{L}+$/u.test(word)) || /^[A-Z]{1,4}\d{3,5}$/.test(word),
    );
  return words.length < 2 ? '' : words.slice(0, OUTLINE_WORDS).join(' ').toLowerCase();
}
