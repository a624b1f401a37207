import { commonest, unique } from '../../collections.js';
import { code, listed } from '../../mine/pattern.js';
import type { Candidate, Episode, Job } from '../../mine/types.js';
import { cut } from '../../text/cut.js';
import type { SECTIONS } from '../gates/form.js';
import { quotation, sentence } from './markdown.js';
import { closingLine, runsFinder } from './runs.js';

export type Section = (typeof SECTIONS)[number];
type IsSound = (line: string, section: Section) => boolean;
/** Ways to say one thing, best first. The first that is sound is used. */
type Wordings = (string | false | undefined)[];

const ERROR_LENGTH = 110;
const HANDS_IN = /\b(?:git (?:add|commit|push)|gh pr create)\b/;

/** The lines of each section: steps in working order, and all else most valuable first. */
export function linesOf(job: Job, episodes: Map<string, Episode>, isSound: IsSound): Record<Section, string[]> {
  const choose = (section: Section, lines: Wordings[]): string[] =>
    lines.flatMap((wordings) => wordings.find((line) => line && isSound(line, section)) || []);
  const runsOf = runsFinder([...episodes.values()]);
  const work = job.kind === 'job' ? job.candidates.filter(({ kind }) => kind === 'workflow' || kind === 'request') : [];
  const commands = work.map((candidate) => candidate.commands).reduce(interleave, []);
  const files = unique(work.flatMap((candidate) => candidate.files));

  const steps = choose('Procedure', [
    [files.length > 0 && `Change ${listed(files.map(code), 'and')}${files.length > 1 ? ' together' : ''}.`],
    ...commands.map((command) => {
      const folder = commonest(runsOf(command).map(({ cwd }) => cwd));
      return [folder && `In ${code(folder)}, run ${code(command)}.`, `Run ${code(command)}.`];
    }),
  ]);
  // With steps to follow, a pitfall needs only its own section. Without, avoiding it is the procedure.
  const ruled = job.candidates.filter(({ kind }) => steps.length === 0 || kind === 'correction');
  const rules = choose('Procedure', ruled.map(rule));
  const handIn = steps.findIndex((step) => HANDS_IN.test(step));

  const checked = unique([...commands, ...job.candidates.flatMap(provingCommands)]);
  const verification = checked.flatMap((command): Wordings[] => {
    const line = closingLine(runsOf(command));
    return line ? [[`${code(command)} succeeds, and ends with a line like ${code(line)}.`]] : [];
  });
  const last = checked.findLast((command) => !HANDS_IN.test(command)) ?? checked.at(-1);
  const changed = unique(job.candidates.flatMap((candidate) => candidate.files));
  const checks = choose('Verification', verification);
  return {
    Procedure: steps.toSpliced(handIn < 0 ? steps.length : handIn, 0, ...rules),
    Pitfalls: choose('Pitfalls', job.candidates.map(pitfall)),
    Verification: choose('Verification', [
      ...checks.slice(0, 3).map((line) => [line]),
      [checks.length === 0 && last && `${code(last)} succeeds. Read its output: a pipe hides the exit status.`],
      [
        changed.length > 0 &&
          `Wherever it applies, the change includes ${listed(changed.slice(0, 4).map(code), 'and')}.`,
      ],
    ]),
  };
}

/** One line that says what to do, and makes sense alone. */
function rule({ kind, lesson, failure, commands, files, occurrences }: Candidate): Wordings {
  const quote = commonest(occurrences.flatMap((occurrence) => occurrence.quote ?? []).reverse());
  const cure = failure?.cure && inTurn(failure.cure.commands);
  const failing = failure?.command && code(failure.command);
  return [
    lesson && sentence(lesson),
    cure && failing && `Run ${cure} ${failure?.cure?.how === 'instead' ? 'instead of' : 'before'} ${failing}.`,
    kind === 'correction' && quote && `Do not wait to be told again: ${quotation(quote, 160)}`,
    kind !== 'pitfall' &&
      commands.length > 0 &&
      `${files.length > 0 ? `After changing ${listed(files.map(code), 'or')}, run` : 'Run'} ${inTurn(commands)}.`,
    kind !== 'pitfall' && files.length > 1 && `Change ${listed(files.map(code), 'and')} together.`,
  ];
}

function pitfall({ failure, lesson }: Candidate): Wordings {
  if (!failure) return [];
  const { error, needle, command, cure } = failure;
  const advice = cure
    ? `run ${inTurn(cure.commands)}${cure.how === 'instead' ? ' instead' : ', then retry'}.`
    : lesson && sentence(lesson);
  if (!advice) return [];
  return [error, needle].flatMap((text) => {
    const shown = code(cut(text, ERROR_LENGTH));
    return [command && `${code(command)} fails with ${shown}: ${advice}`, `On ${shown}: ${advice}`];
  });
}

/** The commands whose success shows that a pitfall was avoided. */
function provingCommands({ failure, commands }: Candidate): string[] {
  if (!failure?.cure) return failure ? [] : commands;
  return failure.cure.how === 'instead' ? failure.cure.commands : failure.command ? [failure.command] : [];
}

/** Each new command goes just before the next one that the two sequences share. */
function interleave(known: string[], more: string[]): string[] {
  const merged = [...known];
  for (const [index, command] of more.entries()) {
    if (merged.includes(command)) continue;
    const next = more.slice(index + 1).find((later) => merged.includes(later));
    merged.splice(next === undefined ? merged.length : merged.indexOf(next), 0, command);
  }
  return merged;
}

function inTurn(commands: string[]): string {
  return commands.map(code).join(', then ');
}
