import { counted, cut, oneLine } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { takeStock } from '../../curate/stock.js';
import { flagsOf } from '../../evaluate/outcomes/flags.js';
import { readHistory } from '../../evaluate/outcomes/history.js';
import { outcomeOf, type SkillOutcome } from '../../evaluate/outcomes/outcomes.js';
import * as wording from '../../evaluate/outcomes/wording.js';
import { repeatsReader } from '../../evaluate/repeats.js';
import { countChanged } from '../../learn/scan.js';
import type { Context } from '../../store/context.js';

const SHOWN = 3;
const TITLE_WIDTH = 80;

/** The part of `harvest why` that says what became of a published skill. */
export function outcome(context: Context, { skill }: { skill?: { name: string } }): { json: object; text: string } {
  if (skill) countChanged(context);
  const found = skill && outcomeOf(context, skill.name);
  if (!found) return { json: {}, text: '' };
  const lines = [
    ...usage(found),
    ...found.lessons.flatMap(({ title, record }) => [short(title), `  ${wording.describeRecord(record)}`]),
    ...(found.lessons.length > 0 ? [wording.NOT_CAUSE] : []),
    cost(found),
    ...found.flags.map(({ summary }) => `Flag: ${summary}`),
  ];
  return { json: { outcome: found }, text: [`Since ${isoDate(found.publishedAt)}:`, ...lines].join('\n  ') };
}

/** The head of `harvest status`. */
export function repeatsStatus(context: Context): { json: object; rows: Record<string, string[]> } {
  // A conversation that has been read and not yet counted would seem to have had no repeat.
  countChanged(context);
  const history = readHistory(context);
  if (history.conversations.length === 0) return { json: { repeats: null, flags: [] }, rows: {} };
  const { total, week, mistakes } = repeatsReader(context, history)();
  const flags = history.lines.size > 0 ? flagsOf(context, history, takeStock(context)) : [];
  const back = mistakes.map(
    ({ repeats, title, lesson }) => `${repeats}× ${short(title)} (${wording.LESSON_STATES[lesson]})`,
  );
  const untaught = mistakes.filter(({ lesson }) => lesson === 'none').length;
  return {
    json: { repeats: { ...total, week, mistakes }, flags: flags.map(({ evidence, ...flag }) => flag) },
    rows: {
      Repeats: [wording.describeWeek(week), wording.describeTrend(total)],
      'Coming back': first(back, `; ${untaught} of the ${back.length} with no lesson yet: harvest dashboard`),
      Flagged: first(
        flags.map(({ skill, summary }) => `${skill}: ${summary}`),
        '; --json lists all',
      ),
    },
  };
}

function first(lines: string[], rest: string): string[] {
  return lines.length > SHOWN ? [...lines.slice(0, SHOWN), `and ${lines.length - SHOWN} more${rest}`] : lines;
}

function short(title: string): string {
  return cut(oneLine(title), TITLE_WIDTH);
}

function usage({ kind, situations, loads, handedOver, hints }: SkillOutcome): string[] {
  const cameUp =
    situations.cameUp > 0
      ? `Its situation came up in ${counted(situations.cameUp, 'conversation')}, and it was loaded in ${situations.loaded} of them.`
      : 'Its situation has not come up.';
  const elsewhere = loads > situations.loaded ? ` It was loaded in ${counted(loads, 'conversation')} in all.` : '';
  const handed = `Told at the start of ${counted(handedOver.conversations, 'conversation')}; the agent followed a line in ${handedOver.followed}.`;
  return [
    ...(kind === 'job' ? [cameUp + elsewhere] : []),
    ...(handedOver.conversations > 0 ? [handed] : []),
    ...(hints.given > 0 ? [`${wording.describeHints(hints)}.`] : []),
  ];
}

function cost({ cost: { calls, costUsd, listedCharacters, handedOverCharacters } }: SkillOutcome): string {
  const handed = handedOverCharacters > 0 ? ` and ${handedOverCharacters} told at the start` : '';
  return `Cost: ${counted(calls, 'model call')}, $${costUsd.toFixed(2)}; in each conversation, ${counted(listedCharacters, 'character')} listed${handed}.`;
}
