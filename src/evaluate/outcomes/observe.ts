import { groupBy, memoised } from '../../common/collections.js';
import type { CommandEvent, Step } from '../../common/events.js';
import type { Lesson } from '../../common/lesson.js';
import { type Call, HOLE, ranCalls, shownCalls } from '../../common/shell/calls.js';
import { matchCall } from '../../common/shell/match.js';
import { digest } from '../../common/text/hash.js';
import { commandMatcher, errorMatcher, pathMatcher } from '../../hooks/match.js';
import { type CommandPart, historyOf } from '../../learn/history.js';
import { episodesIn } from '../../logs/episodes.js';
import type { Scoped } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';
import type { Delivery } from '../../store/deliveries.js';
import {
  commandsWithIds,
  type Observation,
  observedExtents,
  recordUse,
  saveObservations,
} from '../../store/outcomes.js';

type Parse = (command: string) => Call[];
type Observer = (steps: Step[], told: Delivery['via'][]) => Omit<Observation, 'lesson'>[];

/** Of each project, and in one run. A new lesson is looked for that far back. */
const [LATEST_CONVERSATIONS, MAX_CONVERSATIONS] = [100, 200];
const FAILURES_COMPARED = 20;
/** How soon after a failure something must work to have taken its place. */
const STEPS_AHEAD = 5;
const { partsOf } = historyOf(null, []);
const asksForHelp = commandMatcher({ patterns: ['* --help', '* --version', '* --dry-run'] });
const isCommit = commandMatcher({ patterns: ['git commit'] });

/** Stores what the new conversations show of each lesson, and the uses that follow from it. It reads no others. */
export function observe(context: Context, lessons: Lesson[], conversations: Scoped[], deliveries: Delivery[]): void {
  const { db, paths, asOf = Infinity } = context;
  const toldIn = groupBy(deliveries, ({ conversation }) => conversation);
  const extents = observedExtents(db, paths.library);
  const due = [...groupBy(conversations, ({ project }) => project)].flatMap(([project, all]) => {
    const own = lessons.filter((lesson) => (lesson.project ?? project) === project);
    const known = digest(
      JSON.stringify(own.map(({ id, trigger, errors, commands }) => [id, trigger, errors, commands])),
    );
    return all.slice(-LATEST_CONVERSATIONS).flatMap((conversation) => {
      const told = toldIn.get(conversation.id) ?? [];
      const extent = [known, conversation.revision, Math.min(conversation.endedAt, asOf), told.length].join();
      const isDue = own.length + told.length > 0 && extents.get(conversation.id) !== extent;
      return isDue ? { conversation, own, told, extent } : [];
    });
  });
  const parse = memoised(ranCalls);
  const observerOf = memoised((lesson: Lesson) => observer(context, lesson, parse));
  const latest = due.sort((a, b) => b.conversation.endedAt - a.conversation.endedAt).slice(0, MAX_CONVERSATIONS);
  if (latest.length === 0) return;
  db.transaction(() => {
    for (const { conversation, own, told, extent } of latest) {
      const steps = episodesIn(context, [conversation]).flatMap((episode) => episode.steps);
      const found = own.flatMap((lesson) => {
        const vias = told.flatMap((one) => (one.lesson === lesson.id ? one.via : []));
        return observerOf(lesson)(steps, vias).map((one) => ({ ...one, lesson: lesson.id }));
      });
      saveObservations(db, paths.library, { conversation: conversation.id, extent }, found);
      for (const { skill, lesson: id, via } of told) {
        // A trigger that fired shows that the lesson is wanted. A line at the start is given whatever the work.
        if (
          via === 'start' &&
          !isFollowed(
            own.find((lesson) => lesson.id === id),
            found,
            steps,
          )
        )
          continue;
        const use = { skill, conversation: conversation.id, at: conversation.startedAt };
        recordUse(db, paths.library, { ...use, via: via === 'start' ? 'followed' : 'hint' });
      }
    }
  });
}

/** Tells whether a command line runs the command that a lesson gives, which may hold placeholders. */
export function runsCommand(shown: string, parse: Parse = ranCalls): (command: string) => boolean {
  const calls = shownCalls(shown) ?? [];
  return (command) =>
    calls.length > 0 &&
    calls.every((call) => command.includes(call.words[0] ?? '') && parse(command).some((ran) => matchCall(call, ran)));
}

function isFollowed(lesson: Lesson | undefined, found: Observation[], steps: Step[]): boolean {
  const has = (wanted: Observation['kind']): boolean =>
    found.some((one) => one.lesson === lesson?.id && one.kind === wanted);
  if (has('failed') && lesson?.cure?.how !== 'first') return false;
  return lesson?.commands.length ? has('ran') : steps.some(({ kind }) => kind === 'edit');
}

function observer(context: Context, lesson: Lesson, parse: Parse): Observer {
  const { trigger, errors, commands, cure } = lesson;
  const printsError = errorMatcher(errors);
  const ownCommands = commands.map((command) => runsCommand(command, parse));
  const cures = (cure?.commands ?? commands).map((shown) => {
    // A script is run in many ways, as by `bash` or by its whole path.
    const script = /^\S*\/([^\s/]+\.\w+)(?!\S)/.exec(shown)?.[1];
    return script ? (command: string) => command.includes(script) : runsCommand(shown, parse);
  });
  const isOwnFile = pathMatcher(trigger.kind === 'edit' ? trigger.globs : []);
  const usedToFail = failingTest(context, lesson, parse);
  // As `make` is in `trim make`: running the one that fails is not running the cure.
  const holdsCure = cures.some((runs) => runs(lesson.failing ?? ''));
  const isCure = (step?: Step): boolean =>
    step?.kind === 'command' &&
    step.outcome !== 'denied' &&
    cures.some((runs) => runs(step.command)) &&
    !(holdsCure && usedToFail(step));

  return (steps, told) => {
    const runs = steps.filter((step) => step.kind === 'command');
    const passed = runs.filter(({ outcome }) => outcome === 'ok');
    const failed = steps.find(({ outcome, output }) => outcome === 'failed' && output && printsError(output));
    const next = failed && steps[steps.indexOf(failed) + 1];
    const worked = passed.find((step) => usedToFail(step) && !printsError(`${step.output}\n${step.warnings}`));
    // Advice with no command may have been followed unseen, unless a stopped call was run again at once.
    const isRetry = worked && steps[steps.indexOf(worked) - 1]?.outcome === 'denied';
    const mayBeFollowed = cures.length === 0 && !isRetry && told.some((via) => via !== 'command' && via !== 'output');
    const seen: [Observation['kind'], Step | undefined | false, number?][] = [
      ['failed', failed],
      ['recovered', next?.outcome === 'ok' && isCure(next) && next],
      ['worked', !failed && !mayBeFollowed && !runs.some(isCure) && worked],
      ['edited', steps.find((step) => step.kind === 'edit' && isOwnFile(step.path))],
      ['skipped', told.length > 0 && commitWithout(lesson, steps)],
      ...ownCommands.map((isRun, index): (typeof seen)[number] => [
        'ran',
        passed.findLast(({ command }) => isRun(command)),
        index,
      ]),
    ];
    const replaced = ownCommands.flatMap((isRun, index) => {
      const last = runs.findLast(({ command, outcome }) => outcome !== 'denied' && isRun(command));
      // In `a && b`, it may have been the other that failed.
      const isAlone = last && workIn(last).length <= (shownCalls(commands[index] ?? '')?.length ?? 0);
      const instead = isAlone && last.outcome === 'failed' && !printsError(last.output ?? '') && heirOf(last, steps);
      return instead && !ownCommands.some((runs) => runs(instead))
        ? { kind: 'replaced' as const, at: last.at, index, instead }
        : [];
    });
    return [...seen.flatMap(([kind, step, index]) => (step ? { kind, at: step.at, index } : [])), ...replaced];
  };
}

/** What worked next, with no edit between. */
function heirOf(failed: Step, steps: Step[]): string | undefined {
  const next = steps.slice(steps.indexOf(failed) + 1).slice(0, STEPS_AHEAD);
  const heir = next.find((step) => step.kind === 'edit' || (step.outcome === 'ok' && workIn(step).length > 0));
  return heir && workIn(heir)[0]?.words.join(' ');
}

function workIn(step: Step): CommandPart[] {
  return partsOf(step).filter(({ looks }) => !looks);
}

/** A call is the one that used to fail if it has every word that its failures share, and runs where one of them ran. */
function failingTest({ db }: Context, lesson: Lesson, parse: Parse): (step: CommandEvent) => boolean {
  const { kind, trigger, failing, cure, evidence } = lesson;
  const calls = (shownCalls(failing ?? '') ?? []).map(({ words }) => words);
  const fires = trigger.kind === 'command' ? commandMatcher(trigger) : undefined;
  if (kind !== 'pitfall' || (calls.length === 0 && !fires)) return () => false;
  const ids = evidence.slice(-FAILURES_COMPARED).flatMap(({ events }) => events[0] ?? []);
  const failures = commandsWithIds(db, ids);
  const failedWords = failures.map(({ command }) => parse(command).flatMap(({ words }) => words));
  const isShared = (word: string): boolean => !word.includes(HOLE) && failedWords.every((all) => all.includes(word));
  const wanted = calls.map((words) => words.filter((word, index) => index === 0 || isShared(word)));
  const isSameCall = (words: string[], command: string): boolean =>
    command.includes(words[0] ?? '') &&
    parse(command).some((ran) => ran.words[0] === words[0] && words.every((word) => ran.words.includes(word)));
  const matches = (command: string): boolean =>
    (fires?.(command) ?? true) && wanted.every((words) => isSameCall(words, command)) && !asksForHelp(command);
  // When only a `cd` or the like sets the cure apart, a call that passes shows nothing.
  const isAlike = (command: string): boolean => matches(command) && runsCommand(command, parse)(failing ?? '');
  if (cure?.how === 'instead' && cure.commands.some(isAlike)) return () => false;
  return ({ command, cwd }) => (failures.length === 0 || failures.some((one) => one.cwd === cwd)) && matches(command);
}

/** The first commit of an edit that the lesson's follow-up did not come after. */
function commitWithout({ trigger }: Lesson, steps: Step[]): Step | undefined {
  if (trigger.kind !== 'edit' || !trigger.needs) return undefined;
  const { command, file } = trigger.needs;
  const [isOwn, isNeededFile] = [pathMatcher(trigger.globs), pathMatcher(file ? [file] : [])];
  const isNeededCommand = commandMatcher({ patterns: command ? [command] : [] });
  let [isOwed, hasFile] = [false, false];
  return steps.find((step) => {
    if (step.outcome !== 'ok' || step.kind === 'skill') return false;
    if (step.kind === 'edit') {
      if (isNeededFile(step.path)) hasFile = true;
      else if (isOwn(step.path)) isOwed = true;
      return false;
    }
    if (isNeededCommand(step.command)) isOwed = false;
    if (!isCommit(step.command)) return false;
    const lacks = isOwed && !hasFile;
    [isOwed, hasFile] = [false, false];
    return lacks;
  });
}
