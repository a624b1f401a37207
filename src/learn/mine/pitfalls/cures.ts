import { sharedCount } from '../../../common/collections.js';
import { namesCause } from '../../../common/shell/error-lines.js';
import { FINISHING } from '../work/tools.js';
import { type Action, didWork, skipsCheck } from '../work/work.js';

/** What followed one failure. */
export interface Recovery {
  /** Commands that may have cured it. */
  cures: Cure[];
  /** How the same command came to pass, when no command cured it. */
  by?: 'editing' | 'retrying';
  /** Steps from the failure to the first sign of recovery. */
  steps?: number;
}

export interface Cure {
  /** `instead`: it replaced the failing command. `first`: it ran, and then the failing command passed. */
  how: 'instead' | 'first';
  /** Equal for the same cure of another command. */
  key: string;
  action: Action;
  steps: number;
}

const MAX_STEPS = 16;
const LONG_LINE = 6;
const MAX_STEPS_TO_REPLACEMENT = 5;
const NO_SUCH_TASK = /missing script|no rule to make|(?:script|command|task|recipe) \S* ?not found/i;

export function recoveryFrom(failure: Action): Recovery {
  const cures: Cure[] = [];
  let between: Cure[] = [];
  let hasEdited = false;
  let steps = 0;
  let last = failure.step;
  for (const action of actionsAfter(failure)) {
    if (action.step === failure.step) continue;
    if (action.step !== last) [steps, last] = [steps + 1, action.step];
    if (steps > MAX_STEPS) break;
    if (action.step.kind === 'edit') hasEdited ||= didWork(action);
    if (!action.call || skipsCheck(action) || (failure.role === 'look' && isOnlyFilter(action, failure))) continue;
    const change = changeFrom(failure, action, between.length > 0);
    // What was tried before the same failure came again did not cure it.
    if (change === '' && !didWork(action) && action.step.output === failure.step.output) between = [];
    if (change === '' && didWork(action)) {
      // An edit may be what mended it, so then only a command that is no everyday step gets the credit.
      const isCredited = ({ action: cure }: Cure): boolean =>
        cure.role !== 'routine' || !hasEdited || (isSetUp(cure) && blamesSurroundings(failure));
      const credited = between.filter(isCredited);
      const by = credited.length + cures.length > 0 ? undefined : hasEdited ? 'editing' : 'retrying';
      // What had to run before the command passed did not replace it.
      const replacing = cures.filter(
        (cure) => !cure.key.startsWith('→') || !credited.some(({ action: step }) => step === cure.action),
      );
      return { cures: [...replacing, ...credited.reverse()], by, steps: cures[0]?.steps ?? steps };
    }
    // What replaced a failing command did its job unless it failed in the same way.
    const isReplacement = change && !hasEdited && steps <= MAX_STEPS_TO_REPLACEMENT && action.outcome !== 'failed';
    if (isReplacement && !cures.some(({ key }) => key === change))
      cures.push({ how: 'instead', key: change, action, steps });
    if (change !== '' && mayCure(action)) between.push({ how: 'first', key: action.key, action, steps });
  }
  return { cures, steps: cures[0]?.steps };
}

/** A fix may come only after the person has spoken again. */
function actionsAfter({ work, index }: Action): Action[] {
  const limit = 3 * MAX_STEPS;
  return [...work.actions.slice(index + 1, index + limit), ...(work.next?.actions.slice(0, limit) ?? [])];
}

/** The rest of a pipeline, which selects what the failing program was to show. */
function isOnlyFilter({ key }: Action, failure: Action): boolean {
  return key !== failure.key && /^(?:head|tail|sed|grep|echo|python3?)$/.test(key);
}

function mayCure(action: Action): boolean {
  if (
    !didWork(action) ||
    action.role === 'look' ||
    (action.call?.isProbe && !/^p?kill/.test(action.key)) ||
    /^(?:git (?:add|commit|push|stash|checkout)|gh )/.test(action.key)
  )
    return false;
  return !action.call?.isCheck || isSetUp(action) || /fix|write|fmt|format/.test(action.call.written.join(' '));
}

function blamesSurroundings({ step }: Action): boolean {
  return namesCause(step.output ?? '');
}

function isSetUp({ key }: Action): boolean {
  return /\b(?:install|i|ci|sync|build|tidy|download|clean)$|^(?:source|\.|export)$/.test(key);
}

/** How a later command differs from the failed one: empty if not at all, nothing if it is for something else. */
function changeFrom(failed: Action, later: Action, hasOtherCure: boolean): string | undefined {
  const [a, b] = [failed.call, later.call];
  if (!a || !b) return undefined;
  if (a.key === b.key) {
    if (a.form !== b.form) return differences(new Set(a.form.split(' ')), new Set(b.form.split(' '))).join(' ') || '…';
    if (failed.cwd !== later.cwd) return `in ${later.cwd || 'the root'}`;
    const changed = differences(optionsOf(a.written), optionsOf(b.written));
    // Commands are run with other options all the time, so they get the credit only when nothing else can.
    return changed.length > 0 && !hasOtherCure ? `${a.key} ${changed.join(' ')}` : '';
  }
  if (a.base === b.base) return `with ${b.key.slice(0, -b.base.length) || 'nothing'}`;
  if ((failed.role === 'look') !== (later.role === 'look') || isSetUp(later)) return undefined;
  const [wordsA, wordsB] = [argumentsOf(failed), argumentsOf(later)];
  const sharesPurpose =
    sharedCount(wordsA, wordsB) >= Math.max(1, 0.6 * wordsA.size) ||
    (a.isCheck && later.role === 'particular' && !FINISHING.test(b.key)) ||
    // A check that is gone has been renamed, and the next one to run is its heir.
    (a.isCheck && b.isCheck && NO_SUCH_TASK.test(failed.step.output ?? ''));
  return sharesPurpose ? `→ ${b.key}` : undefined;
}

function differences(before: Set<string>, after: Set<string>): string[] {
  const dropped = [...before].filter((word) => !after.has(word));
  return [...[...after].filter((word) => !before.has(word)), ...dropped.map((word) => `no ${word}`)];
}

function optionsOf(words: string[]): Set<string> {
  return new Set(words.flatMap((word) => /^--?[a-zA-Z][\w-]*/.exec(word) ?? []));
}

/** A program in a pipeline works on the files that the others name. */
function argumentsOf(action: Action): Set<string> {
  const { work, index } = action;
  const near =
    action.role === 'look' ? work.actions.slice(Math.max(0, index - LONG_LINE), index + LONG_LINE) : [action];
  const line = near.filter(({ step }) => step === action.step);
  const words = line.flatMap(({ call }) => call?.written.slice(1) ?? []);
  return new Set(
    words.filter((word) => (action.role === 'look' ? /\w[./]\w/.test(word) : !word.startsWith('-') && word !== 'run')),
  );
}
