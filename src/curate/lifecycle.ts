import { sum, unique } from '../common/collections.js';
import { counted } from '../common/text/cut.js';
import { DAY_MS, isoDate } from '../common/time.js';
import { isCurated, type LibrarySkill } from '../library/library.js';
import { usesKnownUntil } from '../library/machines.js';
import { type Clock, listClocks } from '../store/clocks.js';
import type { Context } from '../store/context.js';
import { daysWorked, listConversations } from '../store/conversations.js';
import type { Stock } from './stock.js';

export interface Move {
  skill: LibrarySkill;
  to: 'active' | 'stale' | 'archived';
  reason: string;
}

interface Idleness {
  days: number;
  /** Those of them on which the person worked where the skill loads. */
  worked: number;
}

/** The skills whose status is due to change. */
export function dueMoves(context: Context, stock: Stock): Move[] {
  const { db, paths, settings } = context;
  const now = context.now();
  const firstRead = listConversations(db, now)[0]?.startedAt ?? now;
  const work = daysWorked(db, now);
  const knownUntil = usesKnownUntil(context, stock.machines);
  const clocks = listClocks(db, paths.library);
  const { staleDays, staleWorkedDays, archiveDays, archiveWorkedDays } = settings.curator;

  return stock.skills.filter(isCurated).flatMap((skill): Move[] => {
    const { record, project } = skill;
    const clock = clocks.get(skill.name) ?? { firstMet: now, unseen: [] };
    const lastUse = stock.lastUse(skill);
    const born = Math.max(record?.publishedAt ?? 0, skill.created ?? 0) || clock.firstMet;
    const start = Math.max(born, lastUse ?? 0, record?.restoredAt ?? 0, firstRead);
    const days = unique(work.filter((day) => !project || day.project === project).map(({ day }) => day));
    const idle = idleness(start, knownUntil, clock, days);
    // Nothing tells since when the person has kept it from the model, so none of its idle time counts.
    const isFair = !skill.hidden || Boolean(record?.hiddenForRoom);
    const reason = `unused for ${counted(idle.days, 'day')}, and you worked on ${idle.worked} of them`;

    if (isFair && idle.days >= archiveDays && idle.worked >= archiveWorkedDays)
      return [{ skill, to: 'archived', reason }];
    if (isFair && idle.days >= staleDays && idle.worked >= staleWorkedDays) {
      return skill.status === 'stale' ? [] : [{ skill, to: 'stale', reason }];
    }
    if (skill.status === 'active' || lastUse === undefined) return [];
    const isUsedAgain = lastUse > (record?.staleAt ?? now) || now - lastUse < staleDays * DAY_MS;
    return isUsedAgain ? [{ skill, to: 'active', reason: `used on ${isoDate(lastUse)}` }] : [];
  });
}

function idleness(start: number, now: number, { unseen }: Clock, workedDays: string[]): Idleness {
  const stops = unseen
    .map(({ from, to = now }) => ({ from: Math.max(from, start), to: Math.min(to, now) }))
    .filter(({ from, to }) => to > from);
  const running = now - start - sum(stops.map(({ from, to }) => to - from));
  const worked = workedDays
    .map((day) => Date.parse(day))
    .filter((at) => at > start && at <= now && !stops.some(({ from, to }) => at > from && at <= to));
  return { days: Math.floor(running / DAY_MS), worked: worked.length };
}
