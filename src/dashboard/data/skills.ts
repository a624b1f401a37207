import { groupBy } from '../../common/collections.js';
import { DAY_MS } from '../../common/time.js';
import type { Stock } from '../../curate/stock.js';
import type { OutcomeHistory } from '../../evaluate/outcomes/history.js';
import type { SkillOutcome } from '../../evaluate/outcomes/outcomes.js';
import { lessonsIn } from '../../library/lesson-lines.js';
import { withoutTags } from '../../library/lesson-tag.js';
import { homeName, type LibrarySkill } from '../../library/library.js';
import type { Context } from '../../store/context.js';
import { type JournalEntry, listJournal, stepsOf } from '../../store/journal.js';
import type { BenchView, Diff, SkillView } from '../types.js';
import { evidenceOf } from './candidates.js';
import { shown, shownDiff } from './text.js';

interface Sources {
  stock: Stock;
  history: OutcomeHistory;
  outcomes: SkillOutcome[];
  bench: BenchView;
}

const WEEKS = 12;
const MAX_HISTORY = 20;

export function skillViews(context: Context, { stock, history, outcomes, bench }: Sources): SkillView[] {
  const now = context.now();
  const outcomeOf = new Map(outcomes.map((outcome) => [outcome.name, outcome]));
  const scoreOf = new Map(bench.skills.map(({ skill, overall }) => [skill, overall]));
  const journal = groupBy(
    listJournal(context.db, context.paths.library).flatMap((entry) =>
      entry.at <= now ? entry.skills.map((name) => ({ name, entry })) : [],
    ),
    ({ name }) => name,
  );
  const lessons = new Map(history.lessons.map((lesson) => [lesson.id, lesson]));
  const merged = groupBy(stock.skills, ({ record }) => record?.mergedInto);
  return stock.skills.map((skill) => {
    const { name, status, builtIn, project, record } = skill;
    const uses = stock.usesOf(skill).map(({ at }) => at);
    const entries = (journal.get(homeName(skill)) ?? []).map(({ entry }) => entry);
    const sources = new Set([skill]);
    for (const source of sources) for (const other of merged.get(homeName(source)) ?? []) sources.add(other);
    const ids = new Set([...sources].flatMap((source) => lessonsIn(source).lessons.map(({ id }) => id)));
    const measured = status === 'archived' ? undefined : outcomeOf.get(name);
    return {
      name,
      description: shown(skill.description),
      status,
      builtIn,
      notes: notesOn(skill),
      project,
      createdAt: skill.author === 'auto' ? (skill.created ?? entries[0]?.at) : undefined,
      publishedAt: record?.publishedAt,
      uses: uses.length,
      lastUsed: stock.lastUse(skill),
      weeklyUses: byWeek(uses, now),
      body: shown(withoutTags(skill.body).trim()),
      waits: (record?.waits ?? []).map(({ detail }) => detail),
      evidence: [...ids]
        .flatMap((id) => lessons.get(id) ?? [])
        .filter(({ evidence }) => evidence.length > 0)
        .map(evidenceOf),
      history: entries
        .slice(-MAX_HISTORY)
        .reverse()
        .map((entry) => {
          const { at, kind, summary, undone } = entry;
          return { at, kind, summary, undone, diff: revisionIn(context, entry, homeName(skill)) };
        }),
      outcome: measured && (({ flags: _, ...outcome }) => outcome)(measured),
      flags: (measured?.flags ?? []).map(({ evidence: _, ...flag }) => flag),
      bench: scoreOf.get(name),
    };
  });
}

function notesOn({ problem, builtIn, ours, edited, pinned, hidden, record }: LibrarySkill): string[] {
  return [
    problem ? 'unreadable' : builtIn ? 'built in' : ours ? edited && record?.written && 'edited' : 'yours',
    record?.waits?.some(({ kind }) => kind === 'risky') && 'risky',
    record?.mergedInto && `merged into ${record.mergedInto}`,
    pinned && 'pinned',
    hidden && 'hidden',
  ].filter((note): note is string => Boolean(note));
}

function byWeek(times: number[], now: number): number[] {
  const weeksAgo = times.map((at) => Math.floor((now - at) / (7 * DAY_MS)));
  return Array.from({ length: WEEKS }, (_, index) => weeksAgo.filter((ago) => ago === WEEKS - 1 - index).length);
}

/** Nothing when the entry changed no more than the skill's status or place. */
function revisionIn({ db }: Context, { id }: JournalEntry, name: string): Diff | undefined {
  const withoutStatus = (text: string): string => text.replace(/^\s*status:.*$/m, '');
  for (const step of stepsOf(db, id)) {
    if (step.do !== 'write' || !step.path.toLowerCase().endsWith(`/${name}/skill.md`.toLowerCase())) continue;
    const { before, after } = step;
    if (before && after && withoutStatus(before) !== withoutStatus(after)) return shownDiff({ before, after });
  }
  return undefined;
}
