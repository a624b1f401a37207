import { posix } from 'node:path';
import { uniqueBy } from '../../common/collections.js';
import { termsOf } from '../../common/similarity/terms.js';
import { counted } from '../../common/text/cut.js';
import { code, listed } from '../../learn/mine/pattern.js';
import type { Candidate } from '../../learn/mine/types.js';
import { isEveryday, isGeneralTool, isHandIn, isHousekeeping, keyOf, type Runs } from '../runs.js';
import { causesOf, chainOf, shortForm } from './shape.js';

const SCRIPT = /(?:^|\/)(?:scripts?|bin|tools)\/[^/]+$|\.(?:sh|bash|ps1)$/;
const MAX_FILES = 5;
const FEW_COMMANDS = 3;

/** The commands of a job that deserve a place in its skill. */
export function commandsOf(lead: Candidate): string[] {
  const hasCause = causesOf(lead).length > 0;
  const commands = uniqueBy(lead.commands, keyOf).filter((command) => {
    if (lead.title.includes(command) || isHandIn(command)) return true;
    if (isHousekeeping(keyOf(command))) return false;
    const isBare = shortForm(command) === command;
    return !(hasCause && isBare && isEveryday(command)) && !(isGeneralTool(command) && hasOnlyHoles(command));
  });
  // That the work was committed afterwards is no reason to commit unasked. A request may well end with a push.
  const mayEnd = (command: string): boolean =>
    !isHandIn(command) || (lead.kind === 'request' && keyOf(command) === 'git push');
  return pushedInTime(isAboutHandingIn(lead) ? commands : commands.slice(0, commands.findLastIndex(mayEnd) + 1));
}

/** The job's numbered steps, in working order. */
export function stepsOf(lead: Candidate, commands: string[], runs: Runs): string[] {
  const { kind, files, steps: order } = lead;
  const chain = chainOf(lead);
  if (chain.length > 0) return chain.map((name) => `Use the skill ${name}.`);

  const keys = commands.map(keyOf);
  const looks = kind === 'request' && commands.length < FEW_COMMANDS ? runs.usualLooks() : [];
  const unseen = looks.filter((look) => !keys.includes(keyOf(look)));
  const beforeEdit = order.slice(0, Math.max(0, order.indexOf(`Edit ${files[0]}`)));
  const [before, after] = [true, false].map((isBefore) =>
    commands.filter((command) => beforeEdit.includes(command) === isBefore),
  ) as [string[], string[]];
  return [
    ...(unseen.length > 0 ? [`Gather the facts first, with ${listed(unseen.map(code))}.`] : []),
    ...commandSteps(lead, before, runs),
    ...editSteps(lead, runs),
    ...commandSteps(lead, after, runs),
  ];
}

/** Why the steps would tell an agent nothing, or mislead it, if that is so. */
export function whyNoProcedure(lead: Candidate, commands: string[], steps: string[]): string | undefined {
  const { kind, files, occurrences, phrases } = lead;
  const [file] = files;
  const runsNothing = commands.every(isEveryday);
  if (runsNothing && !file && chainOf(lead).length === 0) return 'an agent would take its steps unaided.';
  if (kind !== 'request' || !runsNothing || !file) return undefined;
  const name = termsOf(posix.basename(file).replace(/\.\w+$/, ''));
  const asked = termsOf(phrases[0] ?? '');
  if (SCRIPT.test(file) && name.some((term) => asked.includes(term))) {
    return `its conversations work on ${file}, and do not show how to use it.`;
  }
  const quotes = occurrences.flatMap(({ quote }) => quote ?? []);
  const naming = quotes.filter((quote) => name.length > 0 && name.every((term) => termsOf(quote).includes(term)));
  const isOneEdit = files.length === 1 && steps.length === 1 + Number(commands.length > 0);
  return isOneEdit && 2 * naming.length >= quotes.length && naming.length > 0
    ? `the request itself names ${file}, and there is no more to it.`
    : undefined;
}

export function editStep(file: string, runs: Runs): string {
  const latest = runs.latestCreated(file);
  if (!latest) return `Update ${code(file)}.`;
  return `Write a new file ${code(file.replace('*', '<name>'))}, named like ${code(posix.basename(latest))}.`;
}

/** Pushes that mend an open pull request can make it seem that pushing comes last. */
function pushedInTime(commands: string[]): string[] {
  const opening = commands.findIndex((command) => /^(?:gh pr|glab mr) create$/.test(keyOf(command)));
  if (opening < 0) return commands;
  const later = commands.slice(opening);
  return [...commands.slice(0, opening), ...later.filter(isHandIn), ...later.filter((one) => !isHandIn(one))];
}

function editSteps(lead: Candidate, runs: Runs): string[] {
  const { files } = lead;
  const [only] = files;
  if (!only) return [];
  const named = files.slice(0, MAX_FILES).map(code);
  if (files.length > MAX_FILES) named.push(counted(files.length - MAX_FILES, 'more file'));
  if (files.length > 1) return [`Change ${listed(named)} together.`];
  if (causesOf(lead).length > 0) return [`Finish your changes to ${code(only)}.`];
  return [editStep(only, runs)];
}

/** Staging and committing need no spelling out, unless they are the job or are done in a special way. */
function commandSteps(lead: Candidate, commands: string[], runs: Runs): string[] {
  const isPlain = (command = ''): boolean =>
    !isAboutHandingIn(lead) && isHandIn(command) && / add | commit -m "<message>"$/.test(command);
  return commands.flatMap((command, index) => {
    if (isPlain(command)) return [];
    const earlier = commands.slice(0, index);
    const isCommitted = isPlain(earlier.at(-1)) && keyOf(earlier.at(-1) ?? '') === 'git commit';
    if (!isCommitted) return `Run ${code(command)}.`;
    const isChangeDue = lead.files.length === 0 && !earlier.every(isHandIn) && runs.usuallyEdits();
    return `${isChangeDue ? 'Make the change and commit it' : 'Commit the changes'}, then run ${code(command)}.`;
  });
}

function isAboutHandingIn({ wantedName, phrases: [phrase] }: Candidate): boolean {
  return /\bcommit|提交|コミット/i.test(wantedName ?? phrase ?? '');
}

/** As in `gh api <path> --jq "<jq>"`, which says nothing that the tool's name does not. */
function hasOnlyHoles(command: string): boolean {
  const rest = command.slice(shortForm(command).length);
  return rest.includes('<') && rest.replace(/(?:--?[\w-]+[ =])?["']?<[\w-]+>["']?/g, '').trim() === '';
}
