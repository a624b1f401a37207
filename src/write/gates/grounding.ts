import { groupBy, unique, uniqueBy } from '../../common/collections.js';
import { type Call, HOLE, ranCalls, shownCalls } from '../../common/shell/calls.js';
import { matchCall } from '../../common/shell/match.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import { sentences } from '../../common/text/sentences.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { callsIn, commandsIn, flagOf, isOneOf } from './commands.js';
import type { Grounds, RanCommand } from './grounds.js';
import { type Passage, passagesOf } from './passages.js';

export interface Grounding {
  problems: string[];
  /** Commands that were run, in logs that do not say how they ended. */
  unconfirmed: string[];
  /** For each command that is shown, the latest run that bears it out. */
  proofs: RanCommand[];
}

/** `shownAsWrong` are the commands that the text shows only as failing or forbidden. */
export type GroundingCheck = (markdown: string, quotes?: string[], shownAsWrong?: string[]) => Grounding;

const ATTRIBUTION =
  /\b(?:user|person|owner|maintainer)(?:['’]s (?:words|preference|rule)| (?:has |always |explicitly |repeatedly )*(?:said|says|asked|wants|prefers|insists|requires|expects|corrected))\b/i;
const CONDITIONAL = /\b(?:if|when|whenever|unless|once|after|what)\b/i;

/**
 * Prepares the grounds once, and gives the check: every command must have worked, and one that is shown as wrong must
 * have been run or typed. What `parents` show counts as grounded.
 */
export function groundingCheck(grounds: Grounds, parents: string[] = []): GroundingCheck {
  const old = parents.map(withoutTags);
  const ran = callsIn(grounds);
  const asWritten = groupBy(grounds.commands, ({ command }) => oneLine(command));
  const inherited = old.flatMap((parent) => commandsIn(parent, grounds)).flatMap(({ text }) => shownCalls(text) ?? []);
  const typed = grounds.prompts.map(plainWords);
  const sources = [...grounds.commands.map(({ command }) => command), ...grounds.prompts, ...grounds.outputs, ...old];

  const runsOf = (call: Call): RanCommand[] => {
    const matches = groupBy(ran.get(call.words[0] ?? '') ?? [], (other) => matchCall(call, other));
    // What a longer form left out may be the very cure, so it speaks only where the form shown was never run.
    return (matches.get('same') ?? matches.get('shortened') ?? []).map(({ run }) => run);
  };
  /** The parts of a command that need grounds, each with its runs. */
  const partsOf = (text: string): { shown: string; runs: RanCommand[] }[] | undefined => {
    const whole = asWritten.get(oneLine(text));
    if (whole?.some(({ outcome }) => outcome === 'ok')) return [{ shown: text, runs: whole }];
    const calls = shownCalls(text);
    if (!calls) return whole && [{ shown: text, runs: whole }];
    // Braces and variables are taken for placeholders, but may be just what was run.
    const literal = (call: Call): Call[] =>
      ranCalls(text).filter(
        ({ words }) =>
          words.length === call.words.length &&
          words.every((word, at) => word === call.words[at] || call.words[at]?.includes(HOLE)),
      );
    return calls
      .filter((call) => !inherited.some((other) => matchCall(call, other)))
      .map((call) => ({
        shown: calls.length === 1 && !text.includes('\n') ? text : spell(call),
        runs: [...[call, ...literal(call)].flatMap(runsOf), ...(whole ?? [])],
      }));
  };

  return (tagged, quotes = [], shownAsWrong = []) => {
    const markdown = withoutTags(tagged);
    const problems = preferenceProblems(passagesOf(markdown), quotes, [...typed, ...old.map(plainWords)]);
    const unconfirmed: string[] = [];
    const proofs: RanCommand[] = [];
    for (const { text, form } of commandsIn(markdown, grounds)) {
      if (form === 'flag' && ![...sources, ...shownAsWrong].some((source) => source.includes(flagOf(text)))) {
        problems.push(`The flag \`${flagOf(text)}\` matches no command in the evidence.`);
      }
      if (form !== 'command') continue;
      const parts = partsOf(text);
      if (!parts && !old.some((parent) => parent.includes(text))) {
        problems.push(`\`${cut(oneLine(text), 120)}\` is not a whole shell command.`);
      }
      for (const { shown, runs } of parts ?? []) {
        const isWrong = [text, shown].some((one) => isOneOf({ text: one, form }, shownAsWrong));
        const command = cut(oneLine(shown), 160);
        const order = isWrong ? ['failed'] : ['ok', 'unknown'];
        const run = order.map((wanted) => runs.find(({ outcome }) => outcome === wanted)).find(Boolean) ?? runs[0];
        if (run) proofs.push({ command, outcome: run.outcome, conversation: run.conversation, at: run.at });
        if (isWrong ? run || wasStarted(shown) || isAmong(shown, typed) : run?.outcome === 'ok') continue;
        if (run?.outcome === 'unknown') unconfirmed.push(command);
        else if (run) problems.push(`\`${command}\` is shown as a step, but it never succeeded in the evidence.`);
        else problems.push(`\`${command}\` matches no command in the evidence.${/<.*>/.test(command) ? HINT : ''}`);
      }
    }
    return {
      problems: unique(problems),
      unconfirmed: unique(unconfirmed),
      proofs: uniqueBy(proofs, ({ command, outcome }) => `${outcome} ${command}`),
    };
  };

  /** A wrong command may be shown by its first words alone. */
  function wasStarted(shown: string): boolean {
    const start = oneLine(shown).replace(/ ?(?:…|\.{3}|<.*>)$/, '');
    return [...asWritten.keys()].some((command) => command.includes(start));
  }
}

const HINT = ' A placeholder stands for one argument, never a program, subcommand or flag.';

function spell({ env, words, writesTo }: Call): string {
  return [...env, ...words, ...writesTo.map((file) => `> ${file}`)].join(' ').replaceAll(HOLE, '<…>');
}

/** What is put in the person's mouth must be in a prompt that they typed. */
function preferenceProblems(passages: Passage[], quotes: string[], typed: string[]): string[] {
  const attributions = passages
    .flatMap((passage) => (passage.kind === 'prose' ? sentences(passage.text) : []))
    .flatMap((sentence) => {
      const found = ATTRIBUTION.exec(sentence);
      if (!found || CONDITIONAL.test(sentence.slice(0, found.index))) return [];
      return [{ sentence, quoted: /["“]([^"“”]{4,})["”]/.exec(sentence.slice(found.index))?.[1] }];
    });
  const misquoted = [...quotes, ...attributions.flatMap(({ quoted }) => quoted ?? [])]
    .filter((quote) => !quote.split(/…|\.{3}|§/).every((part) => isAmong(part, typed)))
    .map((quote) => `"${cut(oneLine(quote), 120)}" is not something that the person typed.`);
  const unsupported = attributions
    .filter(({ sentence, quoted }) => !quoted && quotes.length === 0 && !echoes(sentence, typed))
    .map(({ sentence }) => `"${cut(sentence, 120)}" cites nothing that the person typed.`);
  return [...misquoted, ...unsupported];
}

/** `typed` holds plain words. */
function isAmong(text: string, typed: string[]): boolean {
  const wanted = plainWords(text);
  return typed.some((prompt) => prompt.includes(wanted));
}

/** Whether one prompt has at least a third of the sentence's longer words. */
function echoes(sentence: string, typed: string[]): boolean {
  const words = plainWords(sentence.replace(ATTRIBUTION, ''))
    .split(' ')
    .filter((word) => word.length > 3);
  return typed.some((prompt) => words.filter((word) => prompt.includes(word.slice(0, 5))).length * 3 >= words.length);
}
