import { groupBy } from '../../common/collections.js';
import type { SkillText } from '../../common/similarity/fingerprint.js';
import { counted, cut } from '../../common/text/cut.js';
import type { Context } from '../../store/context.js';
import { developmentCases } from '../cases/folder.js';
import { lexicalRouter } from './lexical.js';

const QUOTED_TRIGGER = /["“「]([^"“”「」]{2,80})["”」]/g;
const EXAMPLE_CHARACTERS = 80;

/**
 * One sentence for each skill whose prompts would go to the draft instead. A skill's prompts are its route cases and
 * the phrases that its description quotes. `skills` are those that would be listed beside the draft.
 */
export function takeoverWarnings(context: Context, draft: SkillText, skills: SkillText[]): string[] {
  const others = skills.filter(({ name }) => name !== draft.name);
  const [before, after] = [lexicalRouter(others), lexicalRouter([...others, draft])];
  const prompts = [
    ...developmentCases(context)
      .filter(({ expected_route }) => expected_route)
      .map(({ skill, turns }) => ({ skill, text: turns.at(-1)?.content ?? '' })),
    ...others.flatMap(({ name, description }) =>
      [...description.matchAll(QUOTED_TRIGGER)].map(([, text = '']) => ({ skill: name, text })),
    ),
  ];
  const taken = prompts.filter(
    ({ skill, text }) => after(text).primary === draft.name && before(text).primary === skill,
  );
  return [...groupBy(taken, ({ skill }) => skill)].map(([skill, lost]) => {
    const example = cut(lost[0]?.text ?? '', EXAMPLE_CHARACTERS);
    return `${draft.name} would take ${counted(lost.length, 'prompt')} from ${skill}, such as "${example}".`;
  });
}
