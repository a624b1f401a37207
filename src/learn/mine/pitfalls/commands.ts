import { addTo, commonest, groupBy, sum, unique } from '../../../common/collections.js';
import { gistOf, namesCause } from '../../../common/shell/error-lines.js';
import { cut } from '../../../common/text/cut.js';
import { code, type Found, found } from '../pattern.js';
import type { Failure } from '../types.js';
import { INTERPRETERS } from '../work/tools.js';
import { typicalCommand } from '../work/typical.js';
import { type Action, conversationsOf, didWork, occurrenceIn, type Work } from '../work/work.js';
import type { Cure } from './cures.js';
import { type Failed, saysNothing } from './failures.js';
import { errorAndNeedle } from './needle.js';

/** Failures with one cause. */
interface Group {
  failures: Failed[];
  cure?: Pick<Cure, 'how' | 'key'>;
}

const MIN_CURED_CONVERSATIONS = 2;
const MIN_CURED_SHARE = 0.25;
const LATER_PASSES = 4;
const MAX_CHANCE = 0.02;
const SHOWN_ERROR = 90;
// A title must have room for the cure.
const TITLED_COMMAND = 44;
const TITLED_ERROR = 70;
const USAGE_ERROR =
  /(?:illegal|invalid|unrecognized|unknown|unexpected|bad) (?:sub)?(?:option|command|argument|flag)|command not found|no matches found/i;
const OUTAGE = /timed? ?out|temporar|rate.?limit|\b50[234]\b|ECONNRESET|EAI_AGAIN|resolve host|network|try again/i;

/** Failures grouped by their error, and errors by their cure. */
export function commandPitfalls(failures: Failed[], works: Work[]): Found[] {
  const telling = failures.filter(({ line }) => !saysNothing(line));
  const byError = [...groupBy(telling, ({ shape }) => shape).values()].map((same) => ({
    failures: same,
    cure: cureOf(same),
  }));
  const runs = groupBy(
    works.flatMap(({ actions }) => actions).filter(({ call }) => call),
    ({ key }) => key,
  );
  return mergeByCause(byError, failures)
    .filter((group) => group.failures.length > 1 || group.failures.some(({ line }) => USAGE_ERROR.test(line)))
    .map((group) => describe(group, runs))
    .filter(({ occurrences, portableAs }) => occurrences.length > 1 || portableAs);
}

/** What follows a failure is often not its cure, so a cure must have worked in several conversations. */
function cureOf(failures: Failed[]): Group['cure'] {
  const cured = new Map<string, Failed[]>();
  for (const failure of failures) {
    for (const label of unique(failure.recovery.cures.map(({ how, key }) => `${how}\n${key}`)))
      addTo(cured, label, failure);
  }
  const [best] = [...cured]
    .map(([label, where]) => ({ label, count: conversationsOf(where) }))
    .sort((a, b) => b.count - a.count || Number(b.label.startsWith('first')) - Number(a.label.startsWith('first')));
  const isCause = failures.some((failure) => failure.isCause);
  const recovered = conversationsOf(failures.filter(({ recovery }) => recovery.steps !== undefined));
  const needed = isCause && conversationsOf(failures) === 1 ? 1 : MIN_CURED_CONVERSATIONS;
  if (!best || best.count < needed || best.count < (isCause ? MIN_CURED_SHARE : 2 * MIN_CURED_SHARE) * recovered)
    return undefined;
  const [how, key = ''] = best.label.split('\n');
  return { how: how as Cure['how'], key };
}

function mergeByCause(groups: Group[], all: Failed[]): Group[] {
  const causeOf = ({ failures, cure }: Group): unknown => {
    const { line, action } = failures[0] as Failed;
    // Two versions of a tool word their refusal of one option differently.
    const option = USAGE_ERROR.test(line) && /(?:-- |'--?)([\w-]+)/.exec(line)?.[1];
    return option ? `${action.key} ${option}` : cure ? `${cure.how} ${cure.key}` : failures;
  };
  const merged: Group[] = [...groupBy(groups, causeOf).values()].map((same) => {
    const failures = same.flatMap((group) => group.failures);
    return {
      failures,
      cure: same.length > 1 ? (cureOf(failures) ?? same.find(({ cure }) => cure)?.cure) : same[0]?.cure,
    };
  });
  // An error that is worded anew each time is known by its cure alone.
  const placed = new Set(merged.filter(({ cure }) => cure).flatMap(({ failures }) => failures));
  const strays = new Map<string, Failed[]>();
  for (const failure of all) {
    const cure = failure.recovery.cures.find(({ how, action }) => how === 'first' && action.role !== 'routine');
    if (cure && !placed.has(failure)) addTo(strays, cure.key, failure);
  }
  for (const [key, failures] of strays) {
    const group = merged.find(({ cure }) => cure?.how === 'first' && cure.key === key);
    if (group) group.failures.push(...failures);
    else if (conversationsOf(failures) > MIN_CURED_CONVERSATIONS)
      merged.push({ failures, cure: { how: 'first', key } });
  }
  return merged;
}

function describe({ failures: unordered, cure }: Group, runs: Map<string, Action[]>): Found {
  const failures = unordered.toSorted((a, b) => a.action.step.at - b.action.step.at);
  const cureIn = ({ recovery }: Failed): Cure | undefined =>
    recovery.cures.find(({ how, key }) => how === cure?.how && key === cure.key);
  const cures = failures.flatMap((failure) => cureIn(failure) ?? []);
  const telling = failures.filter(({ line }) => !saysNothing(line));
  const shape = commonest((telling.length > 0 ? telling : failures).map((failure) => failure.shape));
  const typical = failures.filter((failure) => failure.shape === shape);
  const { error, needle } = errorAndNeedle(
    (typical.length > 2 ? typical : telling.length > 0 ? telling : failures).map(({ line }) => line),
  );
  const fixKey = commonest(cures.map(({ action }) => action.key).reverse());
  // A replacement is shown beside the command that it replaced.
  const isMixed = cure?.how === 'instead' && cures.some(({ action }) => action.key !== fixKey);
  const replaced = isMixed ? typical.filter((each) => cureIn(each)?.action.key === fixKey) : [];
  const command = typicalOf((replaced.length > 0 ? replaced : typical).map(({ action }) => action));
  const fix = cures.length > 0 ? typicalOf(cures.map(({ action }) => action)) : undefined;
  const failure: Failure = { tool: 'command', error, needle, command };
  if (cure && fix)
    failure.cure = {
      how: cure.how,
      commands: [fix],
      conversations: conversationsOf(cures.map(({ action }) => action)),
    };

  const shown = cut(
    (gistOf(error).includes(needle) && typical.length <= 2 ? needle : gistOf(error)).replace(
      /^(?:\S+: )?(?:error|fatal):? /i,
      '',
    ),
    SHOWN_ERROR,
  );
  const advice =
    failure.cure &&
    (cure?.how === 'first' ? `run ${code(fix ?? '')}, then try again` : `run ${code(fix ?? '')} instead`);
  const symptom = symptomOf(shown);
  const occurrences = failures
    .map((each) => {
      const used = cureIn(each);
      const events = [each.action.step.id, ...(used ? [used.action.step.id] : [])];
      return occurrenceIn(each.work, events, { stepsToCure: used?.steps ?? each.recovery.steps });
    })
    .sort((a, b) => b.events.length - a.events.length);
  const isPortable =
    USAGE_ERROR.test(error) &&
    typical.every(({ action }) => action.role === 'look') &&
    cures.every(({ action }) => action.role === 'look');
  return found({
    kind: 'pitfall',
    title: `${code(cut(command, TITLED_COMMAND))} ${symptomOf(cut(shown, TITLED_ERROR))}${advice ? `: ${advice}` : ''}`,
    steps: [
      command,
      `Fails: ${cut(error, 2 * SHOWN_ERROR) || 'with no message'}`,
      ...(fix ? [fix] : []),
      ...(fix && cure?.how === 'first' ? [command] : []),
    ],
    lesson: lessonOf(`${code(command)} ${symptom}`, failure, advice),
    commands: fix ? [fix] : [],
    failure,
    occurrences,
    keys: cures[0] ? [cures[0].action.key] : [],
    saves: 1 + sum(occurrences.map(({ stepsToCure = 4 }) => Math.min(stepsToCure, 6))) / occurrences.length / 2,
    objection: objectionTo(failures, cure, runs),
    portableAs: isPortable ? shape : undefined,
  });
}

function lessonOf(trouble: string, { cure, error }: Failure, advice: string | undefined): string | undefined {
  if (advice) return cure?.how === 'first' ? `When ${trouble}, ${advice}.` : `${trouble}: ${advice}.`;
  if (USAGE_ERROR.test(error)) return `${trouble}: do not run it that way here.`;
  const setUp = 'the cause is in the set-up and not in your change, so find out how the project provides it, or ask';
  return namesCause(error) ? `${trouble}: ${setUp}.` : undefined;
}

function symptomOf(error: string): string {
  return error ? `fails with "${error}"` : 'fails';
}

function typicalOf(actions: Action[]): string {
  const key = commonest(actions.map((action) => action.key).reverse());
  return typicalCommand(actions.filter((action) => action.key === key));
}

function objectionTo(failures: Failed[], cure: Group['cure'], runs: Map<string, Action[]>): string | undefined {
  const share = (test: (failure: Failed) => boolean): number => failures.filter(test).length / failures.length;
  if (
    share(({ action, line }) => action.role === 'look' && !INTERPRETERS.has(action.key) && !USAGE_ERROR.test(line)) >
    0.5
  ) {
    return 'A search that finds nothing is ordinary work.';
  }
  if (
    share(({ recovery }) => recovery.by === 'retrying') >= 0.5 ||
    (!cure && share(({ line }) => OUTAGE.test(line)) > 0.5)
  ) {
    return 'It passes by itself when tried again, and a passing outage is no lesson.';
  }
  if (!cure && (share(({ isCause }) => isCause) < 0.5 || share(({ recovery }) => recovery.by === 'editing') >= 0.5)) {
    return 'It fails until the code is mended, which is ordinary work.';
  }
  const { action: last, line } = failures.at(-1) as Failed;
  const isRefusal = cure?.how === 'instead' || USAGE_ERROR.test(line);
  const spelling = (action: Action): string | undefined =>
    action.call?.written.slice(0, action.call.named + 1).join(' ');
  const alike = (runs.get(last.key) ?? []).filter((run) => run.cwd === last.cwd && spelling(run) === spelling(last));
  const later = conversationsOf(alike.filter((run) => run.step.at > last.step.at && didWork(run)));
  const earlier = alike.filter((run) => run.step.at <= last.step.at);
  // A command that failed only now and then is expected to pass a few times in a row.
  const passRate = 1 - conversationsOf(earlier.filter((run) => !didWork(run))) / conversationsOf(earlier);
  const isMended = later >= LATER_PASSES && passRate ** later <= MAX_CHANCE;
  return isRefusal && isMended ? 'The command that failed has worked ever since.' : undefined;
}
