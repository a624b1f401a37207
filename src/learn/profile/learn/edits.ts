import { unique, uniqueBy } from '../../../common/collections.js';
import { codeSpans } from '../../../common/markdown.js';
import { withStandIns } from '../../../common/private-names.js';
import { digest } from '../../../common/text/hash.js';
import { isoDate } from '../../../common/time.js';
import { homeName, type LibrarySkill, readLibrary } from '../../../library/library.js';
import { parseSkillFile } from '../../../library/skill-file.js';
import type { Context } from '../../../store/context.js';
import { type Edit, type Observation, ofSkills, setOfSkill } from '../../../store/profile.js';
import { wholeText } from '../sentences.js';
import { compare } from './comparison.js';
import { anonymisedNames, generalLessons } from './edit-lessons.js';

const MAX_KEPT = 400;
/** A bare word in backticks, such as `make`, may rightly come back in another sentence. */
const TELLING_CODE = /\S[ /]\S/;

/**
 * Compares each skill with what we last wrote, and adds the difference to its stored edit. It has to be stored, since
 * accepting a revision makes the edited text ours. Gives the general lessons of all edits.
 */
export function noteEdits(context: Context): Observation[] {
  const { db, paths } = context;
  const edits = ofSkills(db, paths.library, 'edit');
  for (const skill of readLibrary(context).skills) {
    if (!skill.edited || !skill.record?.written || skill.problem || !skill.body.trim()) continue;
    const name = homeName(skill);
    const edit = combined(edits.get(name), editOf(context, skill, skill.record.written));
    if (JSON.stringify(edit) === JSON.stringify(edits.get(name))) continue;
    setOfSkill(db, paths.library, name, 'edit', edit);
    edits.set(name, edit);
  }
  return [...edits.values()].flatMap(({ lessons }) => lessons);
}

function editOf(context: Context, skill: LibrarySkill, written: string): Edit {
  const [before, after] = [wholeText(parseSkillFile(written)), wholeText(skill)];
  const names = anonymisedNames(compare(before, after));
  // A sentence that only lost a name was not removed.
  const comparison = compare(withStandIns(before, names), withStandIns(after, names));
  const today = isoDate(context.now());
  const edited = homeName(skill);
  const flat = comparison.after.replace(/\s+/g, ' ');
  return {
    removed: comparison.removed
      .map(({ text, terms, successor }) => ({ text, lost: [...terms].filter((term) => !successor?.terms.has(term)) }))
      .filter(({ text, lost }) => lost.length > 0 && !/^None seen\.$/.test(text)),
    removedCode: comparison.removed
      .flatMap(({ text }) => codeSpans(text))
      .filter((code) => TELLING_CODE.test(code) && !flat.includes(code)),
    // Two skills that are merged cannot both keep their titles.
    added: comparison.added.map(({ text }) => text).filter((text) => !text.startsWith('# ')),
    lessons: [...names, ...generalLessons(comparison)].map((lesson) => ({
      ...lesson,
      key: digest(JSON.stringify([context.paths.library, edited, lesson.section, lesson.text])),
      source: 'edit',
      confirmed: today,
      evidence: [{ at: today, edited }],
    })),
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
