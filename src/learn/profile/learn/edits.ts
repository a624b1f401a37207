import { unique, uniqueBy } from '../../../common/collections.js';
import { codeSpans } from '../../../common/markdown.js';
import { withStandIns } from '../../../common/private-names.js';
import { digest } from '../../../common/text/hash.js';
import { isoDate } from '../../../common/time.js';
import { NONE_YET, taggedLines, withLine } from '../../../library/lesson-lines.js';
import { withoutTags } from '../../../library/lesson-tag.js';
import { homeName, type LibrarySkill, readLibrary } from '../../../library/library.js';
import { parseSkillFile } from '../../../library/skill-file.js';
import type { Context } from '../../../store/context.js';
import { type Edit, ofSkills, type Preference, setOfSkill } from '../../../store/profile.js';
import { wholeText } from '../sentences.js';
import { compare, type EditComparison } from './comparison.js';
import { anonymisedNames, type Taste, tastesIn } from './edit-entries.js';

const MAX_KEPT = 400;
/** A bare word in backticks, such as `make`, may rightly come back in another sentence. */
const TELLING_CODE = /\S[ /]\S/;

/** By skill: its stored edit, with whatever else sets it apart from what we last wrote. It writes nothing. */
export function currentEdits(context: Context): Map<string, Edit> {
  const edits = ofSkills(context.db, context.paths.library, 'edit');
  for (const skill of readLibrary(context).skills) {
    if (!skill.edited || !skill.record?.written || skill.problem || !skill.body.trim()) continue;
    const edit = combined(edits.get(homeName(skill)), editOf(context, skill, skill.record.written));
    if (Object.values(edit).some(({ length }) => length > 0)) edits.set(homeName(skill), edit);
  }
  return edits;
}

/** Stores the edits, since accepting a revision makes the edited text ours. Gives the entries that follow from them. */
export function noteEdits(context: Context): Preference[] {
  const edits = currentEdits(context);
  for (const [name, edit] of edits) setOfSkill(context.db, context.paths.library, name, 'edit', edit);
  return [...edits.values()].flatMap(({ lessons }) => lessons);
}

function editOf(context: Context, skill: LibrarySkill, written: string): Edit {
  const [before = '', after = ''] = [parseSkillFile(written), skill].map((one) => withoutTags(wholeText(one)));
  const names = anonymisedNames(compare(before, after));
  const today = isoDate(context.now());
  const edited = homeName(skill);
  const preferences = (entries: Taste[]): Preference[] =>
    entries.map((entry) => ({
      ...entry,
      key: digest(JSON.stringify([context.paths.library, edited, entry.section, entry.text])),
      source: 'edit',
      confirmed: today,
      evidence: [{ at: today, edited }],
    }));
  // Each line there is a lesson of its own, and what becomes of it says nothing of any other.
  if (skill.kind === 'lessons') return { removed: [], removedCode: [], added: [], lessons: preferences(names) };

  // A sentence that only lost a name was not removed.
  const compared = (texts: string[]): EditComparison => {
    const [old = '', current = ''] = texts.map((text) => withStandIns(text, names));
    return compare(old, current);
  };
  const comparison = compared([before, after]);
  // In a job's skill, too, a change to one lesson is about that lesson alone.
  const [had, has] = [taggedLines(written), taggedLines(skill.text)];
  const [one, ...more] = unique([...had.keys(), ...has.keys()]).filter((id) => had.get(id)?.text !== has.get(id)?.text);
  const withoutIt = (text: string): string => withoutTags(wholeText(parseSkillFile(withLine(text, one ?? ''))));
  const general = one && more.length === 0 ? compared([written, skill.text].map(withoutIt)) : comparison;
  const flat = comparison.after.replace(/\s+/g, ' ');
  return {
    removed: comparison.removed
      .map(({ text, terms, successor }) => ({ text, lost: [...terms].filter((term) => !successor?.terms.has(term)) }))
      .filter(({ text, lost }) => lost.length > 0 && text !== NONE_YET),
    removedCode: general.removed
      .flatMap(({ text }) => codeSpans(text))
      .filter((code) => TELLING_CODE.test(code) && !flat.includes(code)),
    // Two skills that are merged cannot both keep their titles.
    added: comparison.added.map(({ text }) => text).filter((text) => !text.startsWith('# ')),
    lessons: preferences([...names, ...tastesIn(general)]),
  };
}

function combined(earlier: Edit | undefined, latest: Edit): Edit {
  const both = <Key extends keyof Edit>(key: Key): Edit[Key][number][] => [...(earlier?.[key] ?? []), ...latest[key]];
  return {
    removed: uniqueBy(both('removed'), ({ text }) => text).slice(-MAX_KEPT),
    removedCode: unique(both('removedCode')).slice(-MAX_KEPT),
    added: unique(both('added')).slice(-MAX_KEPT),
    lessons: uniqueBy(both('lessons'), ({ key }) => key),
  };
}
