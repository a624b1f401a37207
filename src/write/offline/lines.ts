import { unique, uniqueBy } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { code } from '../../learn/mine/pattern.js';
import type { Candidate, Job } from '../../learn/mine/types.js';
import { keyOf, runsIn } from '../runs.js';
import type { IsSound, Section } from '../soundness.js';
import { type SideSteps, sideStepsOf } from './side-steps.js';
import { commandsOf, stepsOf, whyNoProcedure } from './steps.js';
import { closingLines, firstSound, lastResort, pitfall, rule, type Wordings } from './wordings.js';

export interface Lines extends Record<Section, string[]> {
  /** Those of the job's own steps. */
  commands: string[];
  /** Set when a new skill would not be worth having. */
  nothingToKeep?: string;
}

const MAX_CHECKS = 3;
const HANDS_IN = /^Commit |\b(?:git (?:add|commit|push)|gh pr create)\b/;

/** The lines of each section. With `current`, the body of a skill to revise, only what that lacks. */
export function linesOf(job: Job, episodes: Episode[], isSound: IsSound, current?: string): Lines {
  const runs = runsIn(episodes);
  const choose = (section: Section, lines: Wordings[]): string[] =>
    lines.flatMap((wordings) => firstSound(wordings, isSound, section));
  // The lead gives a new skill its steps. Each other candidate adds one line.
  const lead = job.kind === 'job' && !current ? job.candidates.slice(0, 1).find(hasSteps) : undefined;
  const commands = lead ? commandsOf(lead).filter((command) => isSound(`Run ${code(command)}.`)) : [];
  const steps = lead ? stepsOf(lead, commands, runs).filter((step) => isSound(step)) : [];
  const others = job.candidates.filter((one) => one !== lead && !isCovered(one, current ?? steps.join('\n')));

  // A cure that comes after its error is a pitfall alone, and so is any cure beside the steps of a job.
  const isBesideSteps = job.kind === 'job' && (steps.length > 0 || Boolean(current));
  const isRule = ({ failure }: Candidate): boolean =>
    !failure?.cure || (failure.cure.how === 'instead' && !isBesideSteps);
  const members = others.filter(isRule);
  const sides = lead && sideStepsOf(members, { lead, commands, episodes, runs, isSound });
  const rules = sides ? [...sides.before, ...sides.after] : choose('Procedure', members.map(rule));
  const pitfalls = choose('Pitfalls', others.map(pitfall));
  const procedure = sides ? around(steps, sides) : rules;
  const proving = uniqueBy(
    [...(sides?.commands ?? []), ...commands, ...(steps.length > 0 ? members : others).flatMap(provingCommands)],
    keyOf,
  );
  const checks = choose('Verification', closingLines(proving, runs)).slice(0, MAX_CHECKS);
  if (current) return { commands, Procedure: rules, Pitfalls: pitfalls, Verification: checks };

  const isBare = rules.length + pitfalls.length === 0;
  const nothingToKeep = lead
    ? (whyNoProcedure(lead, commands, steps) ?? whyRestated(lead, commands, procedure))
    : 'its logs show no safe step to teach.';
  return {
    commands,
    Procedure: procedure.length > 0 ? procedure : ['When a command fails with an error below, run its cure and retry.'],
    Pitfalls: pitfalls,
    Verification: checks.length > 0 ? checks : choose('Verification', [lastResort(lead, commands, others)]),
    nothingToKeep: isBare ? nothingToKeep : undefined,
  };
}

function hasSteps({ kind, wantedName, steps, commands, files }: Candidate): boolean {
  if (kind === 'workflow') return steps.length > 0;
  return (kind === 'request' || Boolean(wantedName)) && commands.length + files.length > 0;
}

/** Another way to ask for the same job, or a part of it, adds no step. */
function isCovered({ kind, commands, files }: Candidate, text: string): boolean {
  const parts = [...commands, ...files];
  const isWork = kind === 'request' || (kind === 'workflow' && files.length === 0);
  return isWork && parts.length > 0 && parts.every((part) => text.includes(part) || HANDS_IN.test(part));
}

/** "Run make check" needs no skill that says to run `make check`. */
function whyRestated(
  { phrases: [phrase = ''] }: Candidate,
  commands: string[],
  procedure: string[],
): string | undefined {
  const [command] = commands;
  const isAll =
    procedure.length === 1 && command && phrase.replace(/\brun /g, '').includes(command.replace('run ', ''));
  return isAll ? 'the request itself names its one command.' : undefined;
}

/** Where nothing is handed in, what must be run each time comes first, and other lessons last. */
function around(steps: string[], { opening, before, after, commands }: SideSteps): string[] {
  const handIn = steps.findIndex((step) => HANDS_IN.test(step));
  if (handIn >= 0) return [...opening, ...steps.toSpliced(handIn, 0, ...before), ...after];
  const first = before.filter((step) => commands.some((command) => step.startsWith(`Run ${code(command)}`)));
  return unique([...opening, ...first, ...steps, ...before, ...after]);
}

/** The commands whose success shows that a pitfall was avoided. */
function provingCommands({ kind, lesson, failure, commands, ready }: Candidate): string[] {
  if (!ready || kind === 'request') return [];
  if (!failure?.cure) return commands.filter((command) => lesson?.includes(command) ?? true);
  return failure.cure.how === 'instead' ? failure.cure.commands : failure.command ? [failure.command] : [];
}
