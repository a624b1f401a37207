import { tally, unique, uniqueBy } from '../../collections.js';
import { code, listed } from '../../mine/pattern.js';
import type { Candidate, Episode, Job } from '../../mine/types.js';
import { termsOf, termsOfWord, wordsOf, writingSystemOf } from '../../similarity/terms.js';
import { cut } from '../../text/cut.js';
import type { IsSound } from './lines.js';
import { plain, quotation, sentence } from './markdown.js';
import { isEveryday, keyOf } from './runs.js';
import { errorOf } from './wordings.js';

export interface Heading {
  name: string;
  title: string;
  /** What it does, then when to use it. */
  description: string;
}

const NAME_WORDS = 3;
const MAX_PHRASES = 3;
const MAX_ERRORS = 2;
const PHRASE_LENGTH = 56;
/** The miner's titles have these two shapes, when they have one. */
const ASKED = /^"(.+?)"(?::|$)/;
const AFTER = /^(After .+?), run /;
const LEAD_IN =
  /^(?:(?:ok|now|also|then|please|just|i think|let['’]?s|(?:can|could|would) you|(?:i|we|you)(?: also)? (?:need|want|have) to|(?:we|you) should)[, ]+)+/i;
const QUALIFIER = / (?:with|in|if|for|to|on|from|after|before|as necessary|please)\b.*/i;

export function headingOf(job: Job, episodes: Episode[], isSound: IsSound): Heading {
  const [lead] = job.candidates;
  const project = job.project && plain(job.project);
  const errors = job.candidates.flatMap(({ failure }) => (failure?.tool === 'command' && errorOf(failure)) || []);
  const onErrors = unique(errors.map((error) => quotation(error, PHRASE_LENGTH)))
    .filter((error) => isSound(error))
    .slice(0, MAX_ERRORS);
  const when = (...occasions: (string | false | undefined)[]): string =>
    `Use ${[...occasions, onErrors.length > 0 && `on ${listed(onErrors, 'or')}`].filter(Boolean).join(', or ')}.`;

  if (job.kind === 'lessons' || !lead) {
    const what = `What keeps going wrong ${project ? `in ${project}` : 'on this machine'}, and what works instead.`;
    const description = `${what} ${when(`before running commands${project ? ' or editing files there' : ''}`)}`;
    return { name: `${project || 'general'} lessons`, title: `Lessons for ${project || 'every project'}`, description };
  }

  const phrases = triggersOf(job, episodes).filter((phrase) => isSound(phrase));
  const keys = unique(lead.commands.filter((command) => !isEveryday(command)).map(keyOf));
  const after = AFTER.exec(lead.title)?.[1];
  const asked = lead.wantedName ?? ASKED.exec(lead.title)?.[1]?.replace(LEAD_IN, '');
  const byCommands = keys.length > 0 && `Run ${listed(shortForms(lead, keys).map(code))}`;
  const files = unique(job.candidates.flatMap((candidate) => candidate.files)).slice(0, 2);
  const byFiles = files.length > 0 && `Update ${listed(files.map(code))}`;
  const isPlainRequest = asked && !/[@/\n]/.test(asked) && asked.length <= PHRASE_LENGTH;
  const titles = [isPlainRequest && asked, byCommands, byFiles, cut(lead.title, 100), 'A recurring job'];
  const title = sentence(titles.find((text) => text && isSound(text)) || '').replace(/\.$/, '');

  const means = [byFiles, byCommands].filter(
    (text) => text && text !== title && !title.includes(text.slice(4)) && isSound(text),
  );
  const how =
    means.length > 0 && isPlainRequest
      ? `: ${means.join('; ').replace(/\b(?:Update|Run) /g, (verb) => verb.toLowerCase())}`
      : '';
  const occasion = after && isSound(after) && plain(after).replace('After', 'after');
  const use = when(
    occasion,
    phrases.length > 0 && `when the person says ${listed(phrases, 'or')}`,
    !occasion && phrases.length === 0 && 'when the work calls for it',
  );
  return {
    name: nameFrom([isPlainRequest ? gist(asked) : '', ...keys.map(withoutTool), title, `${project} job`]),
    title,
    description: `${plain(`${title}${project ? ` in ${project}` : ''}${how}`)}. ${use}`,
  };
}

/** "Update the notes with the latest fixes" is named for its first half. */
function gist(request: string): string {
  const start = request.replace(QUALIFIER, '');
  return termsOf(start).length > 1 ? start : request;
}

/** Each command as far as its first flag or placeholder. */
function shortForms({ commands }: Candidate, keys: string[]): string[] {
  return keys.slice(0, 3).map((key) => {
    const command = commands.find((one) => keyOf(one) === key) ?? key;
    return command.replace(/^cd \S+ && /, '').replace(/ (?:-|["']?<).*/, '');
  });
}

/** `css:build` says more than `bun css:build`. */
function withoutTool(key: string): string {
  return key.replace(/^(?:bun|npm|pnpm|yarn|make|just) (?=.*[ :-])/, '');
}

/** The first telling words of the first text that has any in Latin letters. */
function nameFrom(texts: string[]): string {
  const tellingWords = (text: string): string[] =>
    wordsOf(
      text
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .replace(/\.\w{1,4}\b/g, ''),
    )
      .flatMap((word) => word.match(/[a-z0-9]+/g) ?? [])
      .filter((word) => termsOfWord(word).length > 0);
  return unique(texts.map(tellingWords).find((words) => words.length > 0) ?? [])
    .slice(0, NAME_WORDS)
    .join('-');
}

/** The person's words for the job. Each writing system that they used gets a place before any gets a second. */
function triggersOf({ candidates }: Job, episodes: Episode[]): string[] {
  const recurring = new Set(
    tally(episodes.flatMap(({ request }) => unique(termsOf(request)))).flatMap(([term, count]) =>
      count > 1 ? term : [],
    ),
  );
  // What was said once, before a workflow that follows all sorts of requests, is no trigger.
  const recurs = (phrase: string): boolean => {
    const terms = termsOf(phrase);
    return terms.length > 0 && terms.filter((term) => recurring.has(term)).length >= 0.75 * terms.length;
  };
  const own = candidates.filter(({ kind }, index) => index === 0 || kind === 'request' || kind === 'workflow');
  const requested = own.flatMap(({ kind, phrases }) => (kind === 'workflow' ? [] : phrases));
  const usual = own
    .flatMap(({ phrases }) => phrases)
    .filter((phrase) => recurs(phrase) && /^[\p{L}\p{N}]/u.test(phrase));
  const leaders = uniqueBy([...requested.slice(0, 1), ...usual, ...requested], writingSystemOf);
  const brief = usual.filter((phrase) => phrase.length <= PHRASE_LENGTH);
  return uniqueBy([...leaders, ...brief], (phrase) => unique(termsOf(phrase)).sort().join(' '))
    .slice(0, Math.max(MAX_PHRASES, leaders.length))
    .map((phrase) => quotation(phrase.replaceAll('@', ''), PHRASE_LENGTH));
}
