import { uniqueBy } from '../../common/collections.js';
import { promptFile } from '../../common/files.js';
import type { Lesson } from '../../common/lesson.js';
import { withStandIns } from '../../common/private-names.js';
import { withoutPrivateText } from '../../common/redact/redact.js';
import { cut } from '../../common/text/cut.js';
import { sendableTest } from '../../logs/scope.js';
import { asData } from '../../model/data.js';
import type { Context } from '../../store/context.js';
import { type Entry, ofSkills, type Section, setOfSkill } from '../../store/profile.js';
import type { Bindings } from './bindings.js';
import { entriesInForce } from './change.js';
import { holdsIn, shapingOf } from './entry.js';
import { influencesOn } from './ranking.js';

/** With the blank line that sets it apart in a request. */
const MAX_BYTES = 2000;
/** Edits leave at least half of the room to the entries. The gates enforce them, told or not. */
const MAX_EDIT_BYTES = 700;
const MAX_EDIT_LINE = 140;
const MAX_SHAPING = 100;

const LABELS: Record<Exclude<Section, 'private'>, string> = {
  language: 'write in',
  length: 'length',
  use: 'wording to use',
  avoid: 'wording to avoid',
  expertise: 'expert in',
  learning: 'new to',
  interests: 'interested in',
  likes: 'likes',
  dislikes: 'dislikes',
};

/** The strongest entries that fit in 2 KB, or nothing. Private names, evidence and dates are never in it. */
export function profilePrompt(context: Context, project: string | null, bindings: Bindings): string {
  const render = (lines: string[]): string => `${promptFile('profile').trim()}\n${asData('profile', lines.join('\n'))}`;
  const lines: string[] = [];
  let room = MAX_BYTES - Buffer.byteLength(`${render([])}\n\n`);
  const fits = (raw: string, reserved = 0): boolean => {
    const line = withoutPrivateText(withStandIns(raw, bindings.names));
    // A `<` may be sent as a character of three bytes.
    const bytes = Buffer.byteLength(line.replaceAll('<', '‹')) + 1;
    if (bytes > room - reserved) return false;
    room -= bytes;
    lines.push(line);
    return true;
  };

  const reserved = room - MAX_EDIT_BYTES;
  for (const { text } of bindings.removed) fits(`removed: ${cut(text, MAX_EDIT_LINE)}`, reserved);
  for (const text of bindings.added) fits(`added: ${cut(text, MAX_EDIT_LINE)}`, reserved);
  const maySend = sendableTest(context);
  const isAllowed = ({ source, evidence }: Entry): boolean =>
    source !== 'conversation' ||
    evidence.length === 0 ||
    evidence.some(({ conversation }) => maySend(conversation ?? ''));
  for (const entry of entriesInForce(context).filter(isAllowed)) {
    if (entry.section !== 'private' && holdsIn(entry, project)) fits(`${LABELS[entry.section]}: ${entry.text}`);
  }
  return lines.length > 0 ? render(lines) : '';
}

/** Keeps, for `harvest why`, the entries that a skill's writer was told, and those that moved its candidates. */
export function noteShaping(context: Context, skill: string, lessons: Lesson[], wasTold: boolean): void {
  const { db, paths } = context;
  const inForce = entriesInForce(context);
  const told = wasTold
    ? inForce.filter((entry) => entry.section !== 'private' && holdsIn(entry, lessons[0]?.project ?? null))
    : [];
  const entries = [...told, ...lessons.flatMap((one) => influencesOn(one, inForce).map(({ entry }) => entry))];
  if (entries.length === 0) return;
  const earlier = ofSkills(db, paths.library, 'shaped_by').get(skill) ?? [];
  const all = uniqueBy([...entries.map(shapingOf), ...earlier], ({ id }) => id).slice(0, MAX_SHAPING);
  setOfSkill(db, paths.library, skill, 'shaped_by', all);
}
