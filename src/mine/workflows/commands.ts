import { addTo, commonest, sum, unique } from '../../collections.js';
import { code, type Found, found, listed } from '../pattern.js';
import { wordingsOf } from '../requests/clauses.js';
import { isDocument, isTestFile } from '../work/files.js';
import { procedureOf } from '../work/procedure.js';
import { typicalCommand } from '../work/typical.js';
import {
  type Action,
  areDictated,
  conversationsOf,
  didWork,
  lastByKey,
  occurrenceIn,
  type Work,
} from '../work/work.js';

const SAME_PROCEDURE = 0.6;
const MIN_TRIGGER_SHARE = 0.6;
const MIN_TRIGGER_LIFT = 2.5;
const SHORT_REQUEST = 80;
const MIN_TRIGGER_CONVERSATIONS = 2;
const NEW_FILE = 'a new file';

/** One candidate for each procedure, built around its commonest command that is particular to the project. */
export function commandWorkflows(works: Work[]): Found[] {
  const isAnchor = (action: Action): boolean =>
    action.role === 'particular' && action.call !== undefined && didWork(action);
  const anchors = [...lastByKey(works, isAnchor).values()]
    .filter((runs) => runs.length > 1)
    .sort((a, b) => Number(a[0]?.call?.isCheck) - Number(b[0]?.call?.isCheck) || b.length - a.length);
  const changed = new Map<string, Work[]>();
  for (const work of works) for (const change of changesBefore(work, Infinity)) addTo(changed, change, work);
  const editing = works.filter(({ actions }) => actions.some(({ file }) => file)).length;

  const taken: { keys: string[]; episodes: Set<Work> }[] = [];
  return anchors.flatMap((runs) => {
    const { key } = runs[0] as Action;
    const within = (episodes: Set<Work>): number => runs.filter(({ work }) => episodes.has(work)).length / runs.length;
    // A fragment or variant of a procedure that is already a candidate.
    if (
      !runs[0]?.call?.isCheck &&
      taken.some(({ keys, episodes }) => within(episodes) >= (keys.includes(key) ? SAME_PROCEDURE : 0.8))
    )
      return [];
    const workflow = describe(
      runs,
      triggersOf(runs, (change) => (changed.get(change)?.length ?? 0) / editing),
    );
    taken.push({ keys: workflow.keys, episodes: new Set(runs.map(({ work }) => work)) });
    return [
      { ...workflow, objection: workflow.objection ?? routineCheck(runs) ?? replacementOf(runs, anchors, works) },
    ];
  });
}

function describe(runs: Action[], triggers: string[]): Found {
  const { steps, commands, files, keys } = procedureOf(runs);
  const main = typicalCommand(runs);
  const isCheck = (key: string): boolean =>
    runs.some(({ work }) => work.actions.some((action) => action.key === key && action.call?.isCheck));
  const titled = keys.filter((key) => !isCheck(key));
  const notable = commands.filter(
    (command) => command === main || titled.some((key) => key.split(' ').every((word) => command.includes(word))),
  );
  const sources = triggers.filter((trigger) => trigger !== NEW_FILE);
  const causes = triggers.map((trigger) => (trigger === NEW_FILE ? `adding ${NEW_FILE}` : `changing ${code(trigger)}`));
  const after = listed(causes, 'or') || undefined;
  const when = after && `After ${after}`;
  const requests = runs
    .map(({ work }) => work.episode.request)
    .filter((text) => text && text.length <= SHORT_REQUEST && !text.startsWith('/'));
  const phrases = !when && 2 * requests.length >= runs.length ? wordingsOf(requests) : [];
  const run = `run ${listed((notable.length > 0 ? notable : [main]).slice(0, 3).map(code), 'and then')}`;
  const searches = sum(runs.map(({ step }) => Math.min(step.searches ?? 0, 3))) / runs.length;
  return found({
    kind: 'workflow',
    title: when
      ? `${when}, ${run}`
      : isRepeated(requests) && phrases[0]
        ? `"${phrases[0]}": ${run}`
        : `R${run.slice(1)}`,
    steps: [...sources.filter((file) => !files.includes(file)).map((file) => `Edit ${file}`), ...steps],
    lesson: when ? `${when}, ${run}.` : undefined,
    after,
    commands,
    files: unique([...sources, ...files]),
    phrases,
    occurrences: runs.map(({ work, step }) => occurrenceIn(work, [step.id])),
    keys: [(runs[0] as Action).key, ...keys],
    saves: (runs[0]?.call?.isCheck ? 0.5 : 1) + Math.min(keys.length, 4) / 2 + searches / 2 + (when ? 1 : 0),
    objection: areDictated(runs) ? 'An installed skill or command dictates these steps.' : undefined,
  });
}

/** Options on a build or test are worth a skill when agents differ on them; ones that all get right are not. */
function routineCheck(runs: Action[]): string | undefined {
  const { call } = runs[0] as Action;
  if (!call?.isCheck || !/ -[\w-]+$/.test(call.key)) return undefined;
  const tries = runs.flatMap(({ work }) => work.actions.filter(({ key }) => key === call.key));
  const has = (action: Action, option: string): boolean =>
    action.call?.written.some((word) => word.startsWith(option)) ?? false;
  const options = unique(
    tries.flatMap((action) => action.call?.written.flatMap((word) => /^-[\w-]+/.exec(word) ?? []) ?? []),
  );
  const isForgotten = (option: string): boolean => {
    const without = tries.filter((action) => !has(action, option));
    return 2 * without.length < tries.length && conversationsOf(without) >= 2;
  };
  return options.some(isForgotten) ? undefined : 'A routine check that the agent gets right unprompted.';
}

function isRepeated(requests: string[]): boolean {
  return new Set(requests.map((text) => text.toLowerCase().slice(0, 12))).size * 2 <= requests.length;
}

/** The changes that the command follows far more often than chance has it, such as to the source of a generated file. */
function triggersOf(runs: Action[], baseRate: (change: string) => number): string[] {
  if (runs[0]?.call?.isCheck) return [];
  const following = new Map<string, Action[]>();
  for (const run of runs) for (const change of changesBefore(run.work, run.index)) addTo(following, change, run);
  const editing = Math.max(conversationsOf([...following.values()].flat()), conversationsOf(runs) / 2);
  const likely = [...following]
    .filter(([, where]) => conversationsOf(where) >= MIN_TRIGGER_CONVERSATIONS)
    .map(([change, where]) => ({ change, share: conversationsOf(where) / editing, rate: baseRate(change) }))
    .filter(({ share, rate }) => share >= MIN_TRIGGER_SHARE && (share >= MIN_TRIGGER_LIFT * rate || share === 1))
    .sort((a, b) => b.share - a.share || a.rate - b.rate)
    .map(({ change }) => change);
  const file = likely.find((change) => change !== NEW_FILE);
  // New files of one kind are the same trigger, named better.
  const isAdding = likely.includes(NEW_FILE) && !file?.includes('*');
  return [...(isAdding ? [NEW_FILE] : []), ...(file ? [file] : [])];
}

function changesBefore({ actions }: Work, end: number): Set<string> {
  const changes = new Set<string>();
  for (const { file, step, index, role } of actions) {
    if (!file || index >= end || role === 'look' || step.kind !== 'edit') continue;
    if (!isTestFile(file)) changes.add(file);
    if (step.created && !isDocument(step.path)) changes.add(NEW_FILE);
  }
  return changes;
}

/** A command that stopped being used just as another took its place: among the same steps, or for the same request. */
function replacementOf(runs: Action[], anchors: Action[][], works: Work[]): string | undefined {
  const last = runs.at(-1) as Action;
  const broke = works.some(({ actions }) =>
    actions.some(
      ({ key, step }) =>
        key === last.key &&
        step.at > last.step.at &&
        /missing script|script not found|no rule to make|no such file|not found: /i.test(
          step.outcome === 'failed' ? (step.output ?? '') : '',
        ),
    ),
  );
  if (broke) return 'Its command no longer exists.';
  const setting = (actions: Action[]): unknown[] => [
    commonest(actions.map(({ work }) => work.episode.request.toLowerCase().slice(0, 12) || undefined)),
    commonest(
      actions.map(
        ({ work, index }) => work.actions.slice(0, index).findLast(({ call, role }) => call && role !== 'look')?.key,
      ),
    ),
  ];
  const [request, before] = setting(runs);
  const words = new Set(last.key.split(/[\s:/._-]+/).slice(1));
  const successor = anchors.find((others) => {
    const first = others[0] as Action;
    if (first.step.at <= last.step.at || conversationsOf(others) < 3) return false;
    const [otherRequest, otherBefore] = setting(others);
    const sameRequest =
      request !== undefined && request === otherRequest && isRepeated(runs.map(({ work }) => work.episode.request));
    return (
      sameRequest ||
      (before === otherBefore &&
        first.key
          .split(/[\s:/._-]+/)
          .slice(1)
          .some((word) => word.length > 3 && words.has(word)))
    );
  });
  return successor && `It was replaced by ${code(typicalCommand(successor))}.`;
}
