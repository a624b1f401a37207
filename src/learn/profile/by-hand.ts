import { HarvestError, UsageError } from '../../common/errors.js';
import { oneLine } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import type { Context } from '../../store/context.js';
import type { Entry, ForgottenEntry } from '../../store/profile.js';
import { changeProfile } from './change.js';
import { describe, hasFaded, idOf, MAX_TEXT } from './entry.js';
import { learn } from './learn/learn.js';
import type { Profile } from './profile.js';
import { SECTION_NAMES, sectionNamed } from './sections.js';

export interface Taken {
  entry: Entry;
  /** What had to go for it. */
  forgotten: ForgottenEntry[];
}

/** Adding what is already there confirms it. */
export function addEntry(
  context: Context,
  sectionName: string,
  words: string,
  { project, standIn }: Pick<Entry, 'project' | 'standIn'> = {},
): Taken {
  const section = sectionNamed(sectionName);
  if (!section) throw new UsageError(`There is no section "${sectionName}". There are ${SECTION_NAMES.join(', ')}.`);
  const text = tidy(words);
  if (!/[\p{L}\p{N}\p{S}]/u.test(text)) throw new UsageError('The entry is empty. Give its text after the section.');
  if (text.length > MAX_TEXT) throw new UsageError(`The entry is over ${MAX_TEXT} characters. Shorten it.`);
  if (section === 'private' ? project : standIn) {
    throw new UsageError('--stand-in is for private names alone, and those hold in every project.');
  }
  const entry = {
    section,
    text,
    project: tidy(project) || undefined,
    standIn: tidy(standIn) || undefined,
    evidence: [],
  };
  learn(context);
  return changeProfile(context, (profile) => takeByHand(context, profile, entry));
}

export function forgetEntry(context: Context, words: string[]): Entry {
  learn(context);
  return changeProfile(context, (profile) => {
    const entry = entryMeant(profile.active, words, 'harvest profile list');
    profile.forget(entry, 'you asked');
    return entry;
  });
}

/** It returns as the person's own, confirmed today. */
export function restoreEntry(context: Context, words: string[]): Taken {
  learn(context);
  return changeProfile(context, (profile) => {
    const gone = [...profile.forgotten, ...profile.active.filter((entry) => hasFaded(context, entry))];
    const { section, text, project, standIn, evidence } = entryMeant(gone, words, 'harvest profile list --forgotten');
    return takeByHand(context, profile, { section, text, project, standIn, evidence });
  });
}

function takeByHand(context: Context, profile: Profile, fields: Omit<Entry, 'source' | 'confirmed'>): Taken {
  const entry = profile.take({ ...fields, source: 'hand', confirmed: isoDate(context.now()) });
  profile.keepToCapacity();
  if (entry && profile.active.includes(entry)) return { entry, forgotten: profile.dropped };
  throw new HarvestError(
    `${describe(fields)} is ${profile.dropped.at(-1)?.forgotten.why}. Forget a newer entry first.`,
  );
}

/** By its id, its text or a part of that, with or without its section in front. */
function entryMeant(entries: Entry[], words: string[], listing: string): Entry {
  const whole = oneLine(words.join(' ')).toLowerCase();
  const section = sectionNamed(words[0] ?? '');
  const rest = oneLine(words.slice(1).join(' ')).toLowerCase();
  const tests: ((entry: Entry, text: string) => boolean)[] = [
    (entry, text) => idOf(entry) === whole || text === whole,
    (entry, text) => entry.section === section && text === rest,
    (entry, text) => entry.section === section && text.includes(rest),
    (_entry, text) => whole !== '' && text.includes(whole),
  ];
  for (const test of tests) {
    const [first, ...others] = entries.filter((entry) => test(entry, entry.text.toLowerCase()));
    if (!first) continue;
    if (others.length === 0) return first;
    const choices = [first, ...others].map((entry) => `  ${idOf(entry)}  ${describe(entry)}`);
    throw new HarvestError([`"${words.join(' ')}" fits several entries. Give one id:`, ...choices].join('\n'));
  }
  throw new HarvestError(`No entry fits "${words.join(' ')}". ${listing} shows them.`);
}

function tidy(text = ''): string {
  return oneLine(text.replace(/\p{Cc}/gu, ' ')).toWellFormed();
}
