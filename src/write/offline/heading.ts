import { unique, uniqueBy } from '../../collections.js';
import { listed } from '../../mine/pattern.js';
import type { Job } from '../../mine/types.js';
import { termsOf, termsOfWord, wordsOf, writingSystemOf } from '../../similarity/terms.js';
import { cut } from '../../text/cut.js';
import { plain, quotation, sentence } from './markdown.js';

type IsSafe = (text: string) => boolean;

const NAME_WORDS = 4;
const MAX_PHRASES = 4;
const MAX_ERRORS = 2;
const PHRASE_LENGTH = 44;

/** The telling words of the title or, when it has none in Latin letters, of the commands and files. */
export function nameOf({ kind, project, title, candidates }: Job): string {
  if (kind === 'lessons') return `${project ?? 'general'} lessons`;
  const sources = [title, ...candidates.flatMap(({ commands, files }) => [...commands, ...files]), `${project} job`];
  const words = sources.map((text) => latinWords(text.replace(/<[^<>]*>/g, ''))).find((found) => found.length > 0);
  return unique(words ?? [])
    .slice(0, NAME_WORDS)
    .join('-');
}

export function titleOf(job: Job, isSafe: IsSafe): string {
  if (job.kind === 'lessons') return `Lessons for ${job.project ? plain(job.project) : 'every project'}`;
  const title = cut(plain(job.title), 100);
  return sentence(isSafe(title) ? title : nameOf(job).replaceAll('-', ' ')).replace(/\.$/, '');
}

/** What it is, then when to use it: the person's own words for it, and the errors that it cures. */
export function descriptionOf(job: Job, isSafe: IsSafe): string {
  const phrases = triggers(job, isSafe);
  const errors = job.candidates
    .flatMap(({ failure }) => (failure?.cure ? quotation(failure.needle, PHRASE_LENGTH) : []))
    .filter((error) => isSafe(error));
  const occasions = [
    job.kind === 'lessons' && `before running commands or changing files${job.project ? ' there' : ''}`,
    phrases.length > 0 && `when asked to ${listed(phrases, 'or')}`,
    errors.length > 0 && `on ${listed(unique(errors).slice(0, MAX_ERRORS), 'or')}`,
  ].filter(Boolean);
  const where = job.kind === 'job' && job.project ? ` in ${plain(job.project)}` : '';
  return `${titleOf(job, isSafe)}${where}. Use ${occasions.join(', or ') || 'when doing this job'}.`;
}

/** The commonest phrase of each writing system comes first, so that none of the person's languages is cut off. */
function triggers({ candidates }: Job, isSafe: IsSafe): string[] {
  const all = candidates.flatMap(({ phrases }) => phrases.map((phrase) => quotation(phrase, PHRASE_LENGTH)));
  const different = uniqueBy(
    all.filter((phrase) => isSafe(phrase)),
    (phrase) => termsOf(phrase).sort().join(' '),
  );
  const leaders = uniqueBy(different, writingSystemOf);
  return unique([...leaders, ...different]).slice(0, Math.max(MAX_PHRASES, leaders.length));
}

function latinWords(text: string): string[] {
  const words = wordsOf(text.normalize('NFKD').replace(/\p{M}/gu, '')).flatMap(
    (word) => word.match(/[a-z0-9]+/g) ?? [],
  );
  return words.filter((word) => termsOfWord(word).length > 0);
}
