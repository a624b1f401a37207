import { commonest } from '../../common/collections.js';
import { cut } from '../../common/text/cut.js';
import { code, listed } from '../../learn/mine/pattern.js';
import type { Candidate, Failure } from '../../learn/mine/types.js';
import { quotation, sentence } from '../markdown.js';
import { closingLine, isHandIn, type Runs } from '../runs.js';
import type { IsSound, Section } from '../soundness.js';
import { causesOf, chainOf, shortForm } from './shape.js';

/** Ways to say one thing, best first. The first that is sound is used. */
export type Wordings = (string | false | undefined)[];

const ERROR_LENGTH = 90;
const QUOTE_LENGTH = 160;
const MIN_NEEDLE = 12;

export function firstSound(wordings: Wordings, isSound: IsSound, section: Section): string[] {
  const line = wordings.find((one) => one && isSound(one, section));
  return line ? [line] : [];
}

/** One line that says what to do, and makes sense alone. */
export function rule({ kind, lesson, failure, commands, files, occurrences }: Candidate): Wordings {
  const quote = commonest(occurrences.flatMap((occurrence) => occurrence.quote ?? []).reverse());
  const cure = failure?.cure && inTurn(failure.cure.commands);
  const replaces = failure?.cure?.how === 'instead' && failure.command;
  return [
    cure && replaces && `Run ${cure}, not ${code(replaces)}.`,
    lesson && sentence(lesson),
    kind === 'correction' && quote && `Do this without being told again: ${quotation(quote, QUOTE_LENGTH)}.`,
    kind === 'workflow' && files.length === 0 && commands.length > 0 && `Run ${inTurn(commands)}.`,
  ];
}

export function pitfall({ failure, lesson }: Candidate): Wordings {
  const error = failure && errorOf(failure);
  // A lesson that names its own error is whole as a rule.
  if (!failure || !error || failure.tool === 'skill' || (!failure.cure && lesson?.includes(error))) return [];
  const { command, cure } = failure;
  const advice = cure
    ? `Run ${inTurn(cure.commands)}${cure.how === 'instead' ? ' instead' : ', then retry'}.`
    : lesson && 'Mend what it reports, as the procedure says, then retry.';
  if (!advice) return [];
  return [command && `${code(command)} fails with ${code(error)}. ${advice}`, `${code(error)}: ${advice}`];
}

/** How the commands that report on themselves end. Committing proves nothing about the work. */
export function closingLines(commands: string[], runs: Runs): Wordings[] {
  return commands
    .filter((command) => !isHandIn(command))
    .map((command) => {
      const line = closingLine(runs.of(command));
      if (!line) return [];
      const ending = /^https?:\S+$/.test(line) ? 'prints a URL' : `ends with a line like ${code(line)}`;
      const short = shortForm(command);
      const isTelling = short.includes(' ') && commands.filter((other) => shortForm(other) === short).length === 1;
      return [isTelling && short, command].map(
        (shown) => shown && `${code(shown)} ${ending}${line.endsWith('.') ? '' : '.'}`,
      );
    });
}

/** How to tell that it worked, when no command says so itself. */
export function lastResort(lead: Candidate | undefined, commands: string[], others: Candidate[]): Wordings {
  const last = commands.findLast((command) => !isHandIn(command));
  const changed = lead && causesOf(lead).length === 0 ? lead.files : [];
  return [
    changed.length > 0 && `The change includes ${listed(changed.map(code))}.`,
    last && last === commands.at(-1) && `${code(last)} exits with status 0.`,
    lead && chainOf(lead).length > 0 && 'Each skill ran to its end, in this order.',
    lead && 'Each step ran to its end with no error.',
    others.some(({ failure }) => failure) && 'None of these errors comes back.',
    others.every(({ kind }) => kind === 'correction') && 'The person does not have to say any of this again.',
    others.every(({ files }) => files.length > 1) &&
      'Where your change has one file of a line above, it has the others too.',
    'Before you finish, hold your change against each line above.',
  ];
}

/** What the error has always said, without the word that only announces one. */
export function errorOf({ error, needle }: Failure): string {
  const text = needle.length >= MIN_NEEDLE ? needle : error;
  const bare = text.replace(/^(?:[×✖✗]|(?:\S+ )?(?:error|fatal):) */i, '').replace(/(?: from| \(\w*|[.:])$/, '');
  return cut(bare, ERROR_LENGTH);
}

function inTurn(commands: string[]): string {
  return commands.map(code).join(', then ');
}
