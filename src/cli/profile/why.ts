import { counted } from '../../common/text/cut.js';
import { entriesInForce } from '../../learn/profile/change.js';
import { describe, idOf } from '../../learn/profile/entry.js';
import { influencesOn } from '../../learn/profile/ranking.js';
import { ofSkills, type Shaping } from '../../store/profile.js';
import type { WhySection } from '../harvest/why-sections.js';

/** The entries that shaped a skill, or that move a candidate, and the edits that bind the skill. */
export const profile: WhySection = (context, { name = '', candidate }) => {
  const { db, paths } = context;
  const entries = entriesInForce(context);
  const active = new Set(entries.map(idOf));
  const shaping: (Shaping & { effect?: string })[] = candidate
    ? influencesOn(candidate, entries).map(({ entry, effect }) => ({
        id: idOf(entry),
        section: entry.section,
        text: entry.text,
        effect,
      }))
    : (ofSkills(db, paths.library, 'shaped_by').get(name) ?? []);
  const shown = shaping.map((each) => ({ ...each, forgotten: !active.has(each.id) }));
  const edit = ofSkills(db, paths.library, 'edit').get(name);
  const edits = edit && { removed: edit.removed.map(({ text }) => text), added: edit.added };
  const lines = [
    ...shown.map(
      (each) =>
        `${each.id}  ${describe(each)}${each.effect ? ` ${each.effect} it` : ''}${each.forgotten ? ' (since forgotten)' : ''}`,
    ),
    ...(edits
      ? [`Your edits bind it: ${counted(edits.removed.length, 'sentence')} removed, ${edits.added.length} added.`]
      : []),
  ];
  return {
    json: { profile: shown, edits },
    text: lines.length > 0 ? ['Profile:', ...lines.map((line) => `  ${line}`)].join('\n') : '',
  };
};
