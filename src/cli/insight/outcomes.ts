import { existsSync } from 'node:fs';
import { counted, cut } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { readOutcomes } from '../../evaluate/outcomes/outcomes.js';
import type { SkillOutcome } from '../../evaluate/outcomes/types.js';
import { describeComparison, describeHints, NOT_CAUSE } from '../../evaluate/outcomes/wording.js';
import type { Context } from '../../store/context.js';
import type { Subject } from '../../write/explain.js';

const FLAGS_SHOWN = 3;
const TITLE_WIDTH = 110;

/** The part of `harvest why` that says what became of a published skill. */
export async function outcome(context: Context, { skill }: Subject): Promise<{ json: object; text: string }> {
  const found =
    skill?.record?.publishedAt && (await readOutcomes(context)).skills.find(({ name }) => name === skill.name);
  if (!found) return { json: {}, text: '' };
  const lines = [
    ...usage(found),
    ...repeats(found),
    cost(found),
    ...found.flags.map(({ summary }) => `Flag: ${summary}`),
  ];
  return { json: { outcome: found }, text: [`Since ${isoDate(found.publishedAt)}:`, ...lines].join('\n  ') };
}

/** The head of `harvest status`. */
export async function repeatsStatus(context: Context): Promise<{ json: object; rows: Record<string, string[]> }> {
  const { total, flags } = existsSync(context.paths.library)
    ? await readOutcomes(context)
    : { total: undefined, flags: [] };
  const lines = total
    ? [describeComparison(total), ...(total.trend === 'too-early' ? [] : [NOT_CAUSE])]
    : ['no published skill is about a failure or correction yet; "harvest replay" shows what to expect'];
  const flagged = flags.slice(0, FLAGS_SHOWN).map(({ skill, summary }) => `${skill}: ${summary}`);
  if (flags.length > FLAGS_SHOWN) flagged.push(`and ${flags.length - FLAGS_SHOWN} more; --json lists all`);
  return {
    json: { repeats: total ?? null, flags: flags.map(({ evidence, ...flag }) => flag) },
    rows: { Repeats: lines, Flagged: flagged },
  };
}

function usage({ kind, situations, loads, handedOver, hints }: SkillOutcome): string[] {
  const cameUp =
    situations.cameUp > 0
      ? `Its situation came up in ${counted(situations.cameUp, 'conversation')}, and it was loaded in ${situations.loaded} of them.`
      : 'Its situation has not come up.';
  const elsewhere = loads > situations.loaded ? ` It was loaded in ${counted(loads, 'conversation')} in all.` : '';
  const handed = `Handed over at the start of ${counted(handedOver.conversations, 'conversation')}; the agent followed a line in ${handedOver.followed}.`;
  return [
    cameUp + elsewhere,
    ...(kind === 'lessons' || handedOver.conversations > 0 ? [handed] : []),
    ...(hints.given > 0 ? [`${describeHints(hints)}.`] : []),
  ];
}

function repeats({ repeats: all, lessons }: SkillOutcome): string[] {
  if (!all) return [];
  const each = lessons.flatMap((lesson) => [
    `  ${cut(lesson.title, TITLE_WIDTH)}`,
    `    ${describeComparison(lesson)}`,
  ]);
  return [`Repeats: ${describeComparison(all)}.`, ...(lessons.length > 1 ? each : []), NOT_CAUSE];
}

function cost({ cost: { calls, costUsd, listedCharacters, handedOverCharacters } }: SkillOutcome): string {
  const handed = handedOverCharacters > 0 ? ` and ${handedOverCharacters} handed over` : '';
  return `Cost: ${counted(calls, 'model call')}, $${costUsd.toFixed(2)}; in each conversation, ${counted(listedCharacters, 'character')} listed${handed}.`;
}
