import { uniqueBy } from '../../collections.js';
import { code, listed } from '../../mine/pattern.js';
import type { Candidate, Job } from '../../mine/types.js';
import { termsOf } from '../../similarity/terms.js';
import type { SECTIONS } from '../gates/form.js';
import { isEveryday, keyOf, type Runs } from './runs.js';
import { checks, errorOf, pitfall, rule, standingWishes, steps, type Wordings } from './wordings.js';

export type Section = (typeof SECTIONS)[number];
export type IsSound = (line: string, section?: Section) => boolean;

const MAX_CHECKS = 3;
const MAX_WISHES = 3;
const FEW_STEPS = 2;
const HANDS_IN = /\b(?:git (?:add|commit|push)|gh pr create)\b/;

/** The lines of each section. Procedure has none when an agent would do all of it unaided. */
export function linesOf(job: Job, runs: Runs, isSound: IsSound, isRevision: boolean): Record<Section, string[]> {
  const choose = (section: Section, lines: Wordings[]): string[] =>
    lines.flatMap((wordings) => wordings.find((line) => line && isSound(line, section)) || []);
  // The lead gives a new skill its steps. Each other candidate adds one line.
  const lead = job.kind === 'job' && !isRevision ? job.candidates.slice(0, 1).find(hasSteps) : undefined;
  const others = job.candidates.filter((candidate) => candidate !== lead);
  const commands = uniqueBy(lead?.commands.filter((command) => isSound(`Run ${code(command)}.`)) ?? [], keyOf);
  const files = lead?.files ?? [];
  const own = choose('Procedure', lead ? steps(lead, commands, runs) : []);

  // Beside steps, a cure needs only its line under Pitfalls. Without them, it is the procedure.
  const isBesideSteps = own.length > 0 || (isRevision && job.kind === 'job');
  const rules = choose('Procedure', others.filter(({ failure }) => !isBesideSteps || !failure?.cure).map(rule));
  const handIn = own.findIndex((step) => HANDS_IN.test(step));
  const procedure = own.toSpliced(handIn < 0 ? own.length : handIn, 0, ...rules);
  const wishes = lead && procedure.length <= FEW_STEPS ? choose('Procedure', standingWishes(lead)) : [];

  const failing = others.filter(({ failure }) => failure);
  const unsaid = failing.filter(({ failure }) => failure && !rules.some((line) => line.includes(errorOf(failure))));
  const pitfalls = choose('Pitfalls', unsaid.map(pitfall));
  const isPlain = rules.length + pitfalls.length + wishes.length === 0;
  const isEmpty =
    isPlain && ((files.length === 0 && commands.every(isEveryday)) || (own.length === 1 && lead && onlyRestates(lead)));

  const proving = uniqueBy([...commands, ...others.flatMap(provingCommands)], keyOf);
  const verification = [
    ...choose('Verification', checks(proving, runs)).slice(0, MAX_CHECKS),
    ...choose('Verification', [[files.length > 0 && `The change includes ${listed(files.map(code))}.`]]),
  ];
  const lastResort =
    failing.length > 0 ? 'None of these errors comes back.' : 'Each step ran to its end with no error.';
  return {
    Procedure: isEmpty ? [] : [...procedure, ...wishes.slice(0, MAX_WISHES)],
    Pitfalls:
      pitfalls.length === 0 && unsaid.length < failing.length && !isRevision
        ? ['Each is above, with its cure.']
        : pitfalls,
    Verification: verification.length > 0 || isRevision ? verification : [lastResort],
  };
}

function hasSteps({ kind, wantedName, commands, files }: Candidate): boolean {
  return (kind === 'workflow' || kind === 'request' || Boolean(wantedName)) && commands.length + files.length > 0;
}

/** "Update the README" needs no skill that says to update `README.md`. */
function onlyRestates({ commands, files, phrases: [phrase = ''] }: Candidate): boolean {
  const [name] = termsOf(files[0]?.split('/').at(-1) ?? '');
  return commands.some((command) => phrase.includes(command)) || (name !== undefined && termsOf(phrase).includes(name));
}

/** The commands whose success shows that a pitfall was avoided. */
function provingCommands({ failure, commands, ready }: Candidate): string[] {
  if (!ready) return [];
  if (!failure?.cure) return commands;
  return failure.cure.how === 'instead' ? failure.cure.commands : failure.command ? [failure.command] : [];
}
