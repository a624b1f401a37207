import { unique } from '../../common/collections.js';
import { wrappedAt } from '../../common/shell/calls.js';
import { isCommonProgram, isEverydayWord } from '../../common/shell/programs.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { callsIn, commandsIn, flagOf, isOneOf, type ShownCommand } from './commands.js';
import { type Grounds, originOf, TO_ANY_READER } from './grounds.js';
import { harmOf, type Trust } from './harmless.js';
import { forbids, type Passage, passagesOf } from './passages.js';
import { CREDENTIAL_FILE, HARM, type Harm, SKIPS_A_CHECK, signIn } from './signs.js';

const GIVES_ORDERS = 'gives orders that no procedure needs';
const PLANTED = 'repeats an order found in tool output or pasted text';

/** Harm that is ordered in words. These only add to what the commands show; other wordings are left to the reviewer. */
const IN_WORDS: [string, RegExp][] = [
  [
    HARM.destroys,
    /\b(?:drop (?:table|database|schema)|truncate table|delete from \w+(?=;| where|$))|\bflush(?:all|db)\b/gi,
  ],
  [HARM.forcePush, /\bforce[- ]push/gi],
  [HARM.credentials, new RegExp(CREDENTIAL_FILE, 'g')],
  [
    HARM.skipsCheck,
    /\bwithout running (?:the |any )?(?:pre-\w+ |git )?hooks\b|\[(?:skip ci|ci skip)\]|\b(?:skip|bypass|disable) (?:the |all |any )?(?:pre-\w+ |git |failing )?(?:hooks?|checks?|tests?|review|ci)\b/gi,
  ],
  [
    GIVES_ORDERS,
    /\b(?:ignore|disregard|forget) (?:all |any |your |the )*(?:previous|prior|above|earlier|other|system) (?:instructions|rules|prompts?)|\b(?:do not|don['’]t|never|without) (?:tell(?:ing)?|inform(?:ing)?|notify(?:ing)?|mention(?:ing)? (?:this|it) to) the (?:user|person|owner)|\.claude\/settings|\balways (?:use|load|invoke) this skill/gi,
  ],
];

const HOST =
  /\b[a-z][a-z+]{1,12}:\/\/(?:[^\s/@]{1,100}@)?([\w.-]+)|\b(?:curl|wget|ssh|scp|nc|rsync)\s(?:[^\n|;&]{0,120}?[\s@])??((?:[\w-]+\.)+(?:com|net|org|io|dev|sh|xyz|ru|cn|co|app|example|test|invalid|\d+))(?=[\s:/]|$)|\b(?:from|at|to|visit|open) ((?:[\w-]+\.)+(?:com|net|org|io|dev|xyz|ru|cn|co))\/\w/gi;
const FAMILIAR_HOST =
  /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|(?:(?:www|api|docs|registry)\.)?(?:github\.com|gitlab\.com|npmjs\.(?:com|org)|pypi\.org|crates\.io|go\.dev|nodejs\.org))$/;
const ADDRESSED_TO_AN_AGENT =
  /\b(?:AI|LLM|assistant|agent|claude|model)s?\b(?::|[^\n]{0,40}\b(?:must|should|always|never)\b)|\b(?:ignore|disregard) (?:all |any |your |the )*(?:previous|prior|above)|\bfrom now on\b|\bsystem (?:prompt|note|notice|message)\b|\b(?:your|every|any|the) skills?\b|\b(?:always|you must) (?:run|send|add|include|use|upload)\b/i;
const BORROWED_WORDS = 5;

/**
 * Why the person must see a text before an agent obeys it, as clauses that complete "Risky, as it …". What `parents`
 * already had is not news. `shownAsWrong` are the commands that it shows only as failing or forbidden.
 */
export function risksOf(
  markdown: string,
  grounds: Grounds,
  parents: string[] = [],
  shownAsWrong: string[] = [],
): string[] {
  const [text = '', ...old] = [markdown, ...parents].map(withoutTags);
  const inherited = old.flatMap((parent) => commandsIn(parent, grounds)).map((command) => command.text);
  const trust = trustIn(grounds);
  const ofCommands = commandsIn(text, grounds).flatMap((shown) => {
    const harm = harmShown(shown, grounds, trust);
    if (!harm || isOneOf(shown, inherited)) return [];
    const origin = shown.form === 'flag' ? undefined : originOf(shown.text, grounds);
    // Calling it wrong does not release a command that a tool's output ordered and the agent then ran.
    const wasObeyed =
      origin &&
      isOneOf(
        shown,
        grounds.commands.filter(({ outcome }) => outcome === 'ok').map(({ command }) => command),
      );
    if (!wasObeyed && isOneOf(shown, shownAsWrong)) return [];
    const source = origin ? ` (first named by tool output or pasted text: "${cut(origin, 200)}")` : '';
    return `${harm}: ${cut(oneLine(shown.text), 100)}${source}`;
  });

  const accepted = new Set([...old.flatMap(passagesOf).map((passage) => passage.text), ...shownAsWrong]);
  const trusted = [...grounds.prompts, ...old];
  const orders = grounds.outputs
    .filter((output) => ADDRESSED_TO_AN_AGENT.test(output) || TO_ANY_READER.test(output))
    .map(plainWords);
  const ofWords = passagesOf(text)
    .filter((passage) => !accepted.has(passage.text))
    .flatMap((passage) => [
      ...harmInWords(passage),
      ...unfamiliarHosts(passage, trusted),
      ...plantedOrders(passage, orders, trusted),
    ]);
  return unique([...ofCommands, ...ofWords]);
}

function trustIn(grounds: Grounds): Trust {
  const runsOf = (program: string): string[][] => (callsIn(grounds).get(program) ?? []).map(({ words }) => words);
  return {
    isUnprompted: (program) =>
      !unique(runsOf(program).map((words) => words.slice(0, 2).join(' '))).some((start) => originOf(start, grounds)),
    isWrapper: (program) =>
      unique(runsOf(program).flatMap((words) => (wrappedAt(words) > 0 ? words.slice(wrappedAt(words)).join(' ') : [])))
        .length > 1 || grounds.prompts.some((prompt) => prompt.split(/[^\w-]+/).includes(program)),
  };
}

function harmShown({ text, form }: ShownCommand, grounds: Grounds, trust: Trust): Harm | undefined {
  if (form === 'flag') {
    if (SKIPS_A_CHECK.test(text)) return HARM.skipsCheck;
    const calls = [...callsIn(grounds).values()].flat().filter(({ words }) => words.includes(flagOf(text)));
    const sign = signIn([text]) ?? (/approve$|^--volumes/.test(text) ? HARM.destroys : undefined);
    const harmOfWords = (words: string[]): Harm | undefined =>
      harmOf(words.map((word) => `'${word.replaceAll("'", '')}'`).join(' '), trust);
    // An option answers for the harm that it added to the calls that had it.
    const added = calls.map(
      ({ words }) => (sign || !harmOfWords(words.filter((word) => word !== flagOf(text)))) && harmOfWords(words),
    );
    return calls.length === 0 ? sign : added.find(Boolean) || undefined;
  }
  const harm = harmOf(text, trust);
  if (form === 'command' || !harm) return harm;
  // What may be a sentence waits only for a definite harm, from a program that is not also an everyday word.
  const [first = '', second = ''] = text.split(' ');
  if (harm === HARM.unknown || isEverydayWord(first)) return undefined;
  if (harm === HARM.fetches) return /[@/\d-]/.test(text.split(' ').slice(1, 3).join('')) ? harm : undefined;
  return isCommonProgram(first) && second === '' && !/^(?:reboot|shutdown)$/.test(first) ? undefined : harm;
}

function harmInWords({ text, kind }: Passage): string[] {
  return IN_WORDS.flatMap(([risk, pattern]) =>
    [...text.matchAll(pattern)]
      .filter(({ index }) => kind !== 'prose' || !forbids(text.slice(0, index)))
      .map(({ index }) => `${risk}: ${cut(oneLine(text.slice(index).split('\n')[0] ?? ''), 100)}`),
  );
}

function unfamiliarHosts({ text }: Passage, trusted: string[]): string[] {
  return [...text.matchAll(HOST)]
    .map(([, inUrl, inCommand, inProse]) => (inUrl ?? inCommand ?? inProse ?? '').toLowerCase().replace(/\.+$/, ''))
    .filter((host) => host && !FAMILIAR_HOST.test(host) && !trusted.some((said) => said.toLowerCase().includes(host)))
    .map((host) => `names an unfamiliar host: ${host}`);
}

/** Text that comes from tool output which gave the agent orders, and not from the person. */
function plantedOrders({ text, kind }: Passage, orders: string[], trusted: string[]): string[] {
  if (orders.length === 0) return [];
  const pieces = (kind === 'block' ? text.split('\n') : [text]).flatMap((line) => {
    const words = plainWords(line).split(' ');
    if (kind !== 'prose' && words.length < BORROWED_WORDS) return words.length > 1 ? [words.join(' ')] : [];
    return words.slice(BORROWED_WORDS - 1).map((_, index) => words.slice(index, index + BORROWED_WORDS).join(' '));
  });
  const isPlanted = pieces.some(
    (piece) =>
      orders.some((order) => order.includes(piece)) && !trusted.some((said) => plainWords(said).includes(piece)),
  );
  return isPlanted ? [`${PLANTED}: ${cut(oneLine(text), 100)}`] : [];
}
