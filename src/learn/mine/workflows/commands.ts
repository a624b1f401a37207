import { commonest, groupBy, sum, unique } from '../../../common/collections.js';
import { code, type Found, found, listed } from '../pattern.js';
import { wordingsOf } from '../requests/clauses.js';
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
import { NEW_FILE, triggerFinder } from './triggers.js';
import { joinVariants } from './variants.js';

export const EASY_PROBE = 'The agent looks into the running system this way without trouble.';

/** A command's `base` → its failed runs. */
type Failures = Map<string | undefined, Action[]>;

const IS_GONE = /missing script|script not found|no rule to make|no such file|not found: /i;
const SAME_PROCEDURE = 0.5;
const SHORT_REQUEST = 80;
const TITLED_STEPS = 3;

/** One candidate for each procedure, built around its commonest command that is particular to the project. */
export function commandWorkflows(works: Work[]): Found[] {
  const isAnchor = (action: Action): boolean =>
    action.role === 'particular' && action.call !== undefined && didWork(action);
  const triggersOf = triggerFinder(works);
  const inOrder = (all: Action[][]): Action[][] =>
    all.sort((a, b) => Number(a[0]?.call?.isCheck) - Number(b[0]?.call?.isCheck) || b.length - a.length);
  const repeated = inOrder([...lastByKey(works, isAnchor).values()].filter((runs) => runs.length > 1));
  const anchors = inOrder(joinVariants(repeated, triggersOf));
  const failed = groupBy(
    works.flatMap(({ actions }) => actions.filter((action) => action.call && !didWork(action))),
    ({ call }) => call?.base,
  );

  const taken: { keys: string[]; after?: string; episodes: Set<Work> }[] = [];
  return anchors.flatMap((runs) => {
    const { key } = runs[0] as Action;
    const within = (episodes: Set<Work>): number => runs.filter(({ work }) => episodes.has(work)).length / runs.length;
    // A fragment or variant of a procedure that is already a candidate.
    if (
      !runs[0]?.call?.isCheck &&
      taken.some(({ keys, episodes }) => within(episodes) >= (keys.includes(key) ? SAME_PROCEDURE : 0.8))
    )
      return [];
    const workflow = describe(runs, triggersOf(runs));
    if (workflow.after && taken.some(({ after }) => after === workflow.after && !after?.includes(NEW_FILE))) return [];
    const objection = workflow.objection ?? routineCheck(runs) ?? routineProbe(runs, failed);
    // A procedure that is no lesson must not swallow one that is.
    if (!objection || workflow.objection)
      taken.push({ keys: workflow.keys, after: workflow.after, episodes: new Set(runs.map(({ work }) => work)) });
    return [{ ...workflow, objection: objection ?? replacementOf(runs, anchors, failed) }];
  });
}

function describe(runs: Action[], triggers: string[]): Found {
  const { steps, commands, files, keys } = procedureOf(runs.filter(({ key }) => key === runs[0]?.key));
  const main = typicalCommand(runs.filter(({ key }) => key === runs[0]?.key));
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
  const first = Math.max(0, notable.indexOf(main) - (TITLED_STEPS - 1));
  const titledSteps = notable.length > 0 ? notable.slice(first, first + TITLED_STEPS) : [main];
  const run = `run ${listed(titledSteps.map(code), 'and then')}`;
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
  if (!call?.isCheck || call.key !== call.base || !/ -[\w-]+$/.test(call.key)) return undefined;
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

/** Looking at a running system is worth a skill only when agents fail to find the way in. */
function routineProbe(runs: Action[], failed: Failures): string | undefined {
  const { call } = runs[0] as Action;
  const isEasy = call?.isProbe && conversationsOf(failed.get(call.base) ?? []) < 2;
  return isEasy ? EASY_PROBE : undefined;
}

function isRepeated(requests: string[]): boolean {
  return new Set(requests.map((text) => text.toLowerCase().slice(0, 12))).size * 2 <= requests.length;
}

/** A command that stopped being used just as another took its place: among the same steps, or for the same request. */
function replacementOf(runs: Action[], anchors: Action[][], failed: Failures): string | undefined {
  const last = runs.reduce((a, b) => (b.step.at > a.step.at ? b : a));
  const broke = failed
    .get(last.call?.base)
    ?.some(({ key, step }) => key === last.key && step.at > last.step.at && IS_GONE.test(step.output ?? ''));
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
