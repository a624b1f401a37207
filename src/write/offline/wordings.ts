import { commonest, uniqueBy } from '../../collections.js';
import { code, listed } from '../../mine/pattern.js';
import type { Candidate, Failure } from '../../mine/types.js';
import { cut } from '../../text/cut.js';
import { quotation, sentence } from './markdown.js';
import { closingLine, keyOf, type Runs } from './runs.js';

/** Ways to say one thing, best first. The first that is sound is used. */
export type Wordings = (string | false | undefined)[];

const ERROR_LENGTH = 90;
const QUOTE_LENGTH = 160;
const MIN_NEEDLE = 12;
const STANDING =
  /\b(?:always|never|should|must|whenever|every time|automatically|make sure|don['’]?t|instead)\b|总是|總是|每次|必须|必須|不要|记得|記得|必ず|항상/i;

/** A request with few steps also gets what the agent usually has to look up first. */
export function steps({ kind, files, steps: order }: Candidate, commands: string[], runs: Runs): Wordings[] {
  const keys = commands.map(keyOf);
  const looks = kind === 'request' && commands.length < 3 ? runs.usualLooks() : [];
  const verb = files.every((file) => file.includes('*')) ? 'Add or update' : 'Update';
  const edit = files.length > 0 && `${verb} ${listed(files.map(code))}${files.length > 1 ? ' together' : ''}.`;
  const beforeEdit = order.slice(0, Math.max(0, order.indexOf(`Edit ${files[0]}`)));
  const place = commands.filter((command) => beforeEdit.includes(command)).length;
  return [
    ...looks.filter((look) => !keys.includes(keyOf(look))).map((look) => [`Read the output of ${code(look)}.`]),
    ...commands.map((command): Wordings => [`Run ${code(command)}.`]).toSpliced(place, 0, [edit]),
  ];
}

/** What the person said of the job that was meant to last, latest first. */
export function standingWishes({ occurrences }: Candidate): Wordings[] {
  const quotes = occurrences.flatMap(({ quote }) =>
    quote && quote.length <= QUOTE_LENGTH && STANDING.test(quote) ? quote : [],
  );
  return uniqueBy(quotes.reverse(), (quote) => quote.toLowerCase()).map((quote) => [
    `Keep to what the person said: ${quotation(quote, QUOTE_LENGTH)}.`,
  ]);
}

/** One line that says what to do, and makes sense alone. */
export function rule({ kind, lesson, failure, commands, files, occurrences }: Candidate): Wordings {
  const quote = commonest(occurrences.flatMap((occurrence) => occurrence.quote ?? []).reverse());
  const cure = failure?.cure && inTurn(failure.cure.commands);
  const replaces = failure?.cure?.how === 'instead' && failure.command;
  return [
    cure && replaces && `Run ${cure}, not ${code(replaces)}.`,
    cure && failure && !replaces && errorOf(failure) && `On ${code(errorOf(failure))}, run ${cure} and retry.`,
    lesson && sentence(lesson),
    kind === 'correction' && quote && `Do this without being told again: ${quotation(quote, QUOTE_LENGTH)}.`,
    kind === 'workflow' && files.length === 0 && commands.length > 0 && `Run ${inTurn(commands)}.`,
  ];
}

export function pitfall({ failure, lesson }: Candidate): Wordings {
  const error = failure && errorOf(failure);
  if (!failure || !error) return [];
  const { command, cure } = failure;
  const advice = cure
    ? `Run ${inTurn(cure.commands)}${cure.how === 'instead' ? ' instead' : ', then retry'}.`
    : lesson && 'Follow the procedure above.';
  if (!advice) return [];
  return [command && `${code(command)} fails with ${code(error)}. ${advice}`, `${code(error)}: ${advice}`];
}

/** How the commands that report on themselves end. Committing proves nothing about the work. */
export function checks(commands: string[], runs: Runs): Wordings[] {
  return commands
    .filter((command) => !/\bgit (?:add|commit|push)\b/.test(command))
    .map((command) => {
      const line = closingLine(runs.of(command));
      const ending = line && (/^https?:\S+$/.test(line) ? 'prints a URL' : `ends with a line like ${code(line)}`);
      return [ending && `${code(command)} ${ending}.`];
    });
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
