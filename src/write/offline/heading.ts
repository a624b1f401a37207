import { posix } from 'node:path';
import { unique } from '../../common/collections.js';
import { termsOf, termsOfWord, wordsOf } from '../../common/similarity/terms.js';
import { code, listed } from '../../learn/mine/pattern.js';
import type { Candidate, Job } from '../../learn/mine/types.js';
import { plain, quotation, sentence } from '../markdown.js';
import { isCheck, keyOf } from '../runs.js';
import type { IsSound } from '../soundness.js';
import { DESCRIPTION_LENGTH, TRIGGER_LENGTH } from '../triggers.js';
import type { Lines } from './lines.js';
import { causesOf, chainOf, mainCommands, shortForm } from './shape.js';
import { errorOf } from './wordings.js';

export interface Heading {
  name: string;
  title: string;
  /** What it does, then when to use it. */
  description: string;
}

/** A heading before the project and the errors are worked in. */
interface Outline {
  /** Texts to name it after, best first. */
  names: string[];
  title: string;
  /** Follows the title and the project. */
  means?: string;
  occasions: string[];
}

const NAME_WORDS = 3;
const MAX_ERRORS = 3;
const MAX_SAID = 2;
const MAX_NAMED = 4;
const SHORT_COMMAND = 12;
const CHECK_NAMES = ['build', 'typecheck', 'lint', 'test'];

export function headingOf(job: Job, asks: string[], { commands }: Lines, isSound: IsSound): Heading {
  const [lead] = job.candidates;
  const project = job.project && plain(job.project);
  const triggers = asks.map((ask) => quotation(ask, TRIGGER_LENGTH));
  const outline =
    job.kind === 'lessons' || !lead ? lessonsOutline(job.candidates, project) : jobOutline(job, lead, asks, commands);

  const errors = unique(
    job.candidates.flatMap(({ failure }) => (failure?.tool === 'command' && errorOf(failure)) || []),
  )
    .map((error) => quotation(error, TRIGGER_LENGTH))
    .filter((error) => isSound(error))
    .slice(0, MAX_ERRORS);
  const occasionsWith = (some: string[]): string[] => [
    ...(triggers.length > 0 ? [`when the person says ${listed(triggers, 'or')}`] : []),
    ...outline.occasions.filter((occasion) => isSound(occasion)),
    ...(some.length > 0 ? [`on ${listed(some, 'or')}`] : []),
  ];
  const title = isSound(outline.title) ? sentence(outline.title).replace(/\.$/, '') : 'A recurring job';
  const where = project && job.kind === 'job' ? ` in ${project}` : '';
  const how = outline.means && isSound(outline.means) ? `: ${outline.means}` : '';
  const describe = (some: string[]): string => plain(`${title}${where}${how}. Use ${eitherOf(occasionsWith(some))}.`);
  while (errors.length > 0 && describe(errors).length > DESCRIPTION_LENGTH) errors.pop();
  return {
    name: job.kind === 'lessons' ? `${project || 'general'} lessons` : nameFrom([...outline.names, `${project} job`]),
    title,
    description: describe(errors),
  };
}

function jobOutline(job: Job, lead: Candidate, asks: string[], commands: string[]): Outline {
  const main = mainCommands(commands);
  const names = main.map((command) => withoutTool(keyOf(command)));
  const required = job.candidates.flatMap(({ failure, commands: own }) => (failure?.tool === 'command' ? own : []));
  const shown = main.length > 0 ? main : required;
  const short = unique(shown.map(shortForm)).filter((command) => command.length <= TRIGGER_LENGTH);
  const run = short.length > 0 && `run ${listed(short.slice(0, MAX_NAMED).map(code))}`;
  const files = unique(job.candidates.flatMap((candidate) => candidate.files)).slice(0, 2);
  const update =
    files.length > 0 && `${files.every((file) => file.includes('*')) ? 'write' : 'update'} ${listed(files.map(code))}`;

  const causes = causesOf(lead);
  const refresh = main.find((command) => lead.lesson?.includes(command));
  if (causes.length > 0 && refresh) {
    const changed = listed(unique(causes.map((file) => code(posix.basename(file)))), 'or');
    return {
      names: [withoutTool(keyOf(refresh))],
      title: `run ${code(shortForm(refresh))} after changing ${changed}`,
      occasions: [`whenever you edit ${listed(causes.slice(0, 2).map(code), 'or')}`],
    };
  }
  const chain = chainOf(lead);
  if (chain.length > 0) {
    return {
      names: [`${chain[0]} chain`],
      title: `run ${listed(chain)} in order`,
      occasions: [`when asked to run that chain, or for what comes after ${chain[0]}`],
    };
  }
  const asked = lead.wantedName?.replaceAll('-', ' ') ?? asks[0];
  if (asked) {
    const isNamedAlready = main.length === 1 && names.every((name) => asked.includes(name.split(' ').at(-1) ?? ''));
    const title = isNamedAlready && /^run /i.test(asked) && run ? run : asked;
    const namesFile = files.length === 1 && termsOf(asked).includes(termsOf(posix.basename(files[0] ?? ''))[0] ?? '');
    const means = [!namesFile && update, title !== run && run].filter(Boolean).join('; ');
    return { names: [title, ...names, ...files], title, means, occasions: [] };
  }
  const checks = CHECK_NAMES.filter((name) => main.some((command) => wordsOf(command).includes(name)));
  if (checks.length > 0 && main.every(isCheck)) {
    const tools = listed(unique(main.map((command) => shortForm(command).split(' ')[0] ?? '')));
    return {
      names: [`${checks.join(' ')} ${job.project ?? ''}`],
      title: listed(checks),
      means: `the ${tools} options that work`,
      occasions: [`before you ${listed(checks, 'or')} it`],
    };
  }
  const first = main[0] && `before running ${code(shortForm(main[0]))}`;
  return {
    names: [...names, ...files, lead.title],
    title: run || update || lead.title,
    occasions: files.length > 0 ? [`before changing ${listed(files.map(code), 'or')}`] : first ? [first] : [],
  };
}

/** Says what kinds of lesson it holds, and names the moments at which each is needed. */
function lessonsOutline(lessons: Candidate[], project: string | null): Outline {
  // `cat -A` is the occasion, and not every `cat`.
  const occasionOf = (command: string): string => (command.length <= SHORT_COMMAND ? command : shortForm(command));
  const failing = unique(lessons.flatMap(({ failure }) => failure?.command ?? []).map(occasionOf));
  const fileSets = lessons.filter(({ kind, files }) => kind === 'workflow' && files.length > 0);
  const corrections = lessons.filter(({ kind }) => kind === 'correction');
  const hasCorrections = corrections.length > 0;
  const said = corrections.flatMap(({ phrases }) => phrases.slice(0, 1)).slice(0, MAX_SAID);
  const suchAs = said.length > 0 ? `, such as ${listed(said.map((words) => quotation(words, TRIGGER_LENGTH)))}` : '';
  const hasEdits = lessons.some(({ failure }) => failure?.tool === 'edit');
  const contents = [
    (failing.length > 0 || hasEdits) && 'what keeps failing and what works instead',
    fileSets.some(({ commands }) => commands.length === 0) && 'what must change together',
    fileSets.some(({ commands }) => commands.length > 0) && 'what to run after a change',
    hasCorrections && `what the person keeps having to say${suchAs}`,
  ];
  const firstFiles = unique(fileSets.flatMap(({ files }) => files.slice(0, 1))).slice(0, MAX_NAMED);
  const occasions = [
    hasCorrections && 'at the start of any task',
    failing.length > 0 && !hasCorrections && `before running ${listed(failing.slice(0, MAX_NAMED), 'or')}`,
    firstFiles.length > 0 && `before changing ${listed(firstFiles, 'or')}`,
    hasEdits && 'when an edit fails',
  ];
  return {
    names: [],
    title: `Lessons for ${project || 'every project'}`,
    means: contents.filter(Boolean).join('; '),
    occasions: occasions.flatMap((occasion) => occasion || []),
  };
}

function eitherOf(occasions: string[]): string {
  const last = occasions.at(-1) ?? 'when asked to do that';
  return occasions.length > 1 ? `${occasions.slice(0, -1).join('; ')}; or ${last}` : last;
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
        .replace(/\.\w{1,4}\b/g, '')
        .replace(/(?<=[a-z])(?=[A-Z][a-z]{3})/g, ' ')
        .replace(/\ban? new\b/i, ''),
    )
      .flatMap((word) => word.match(/[a-z0-9]+/g) ?? [])
      .filter((word) => termsOfWord(word).length > 0);
  // A few Latin words inside a request in another script are its details, not its name.
  const latin = texts.filter((text) => !/(?![\p{sc=Latin}\p{sc=Common}])\p{L}/u.test(text));
  return unique(latin.map(tellingWords).find((words) => words.length > 0) ?? [])
    .slice(0, NAME_WORDS)
    .join('-');
}
