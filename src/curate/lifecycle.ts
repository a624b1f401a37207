import { memoised, sum, unique } from '../common/collections.js';
import { counted } from '../common/text/cut.js';
import { DAY_MS, isoDate } from '../common/time.js';
import { whatIsTold } from '../hooks/told.js';
import { isCurated, isHiddenByPerson, type LibrarySkill } from '../library/library.js';
import { usesKnownUntil } from '../library/machines.js';
import { type Clock, listClocks, saveClocks } from '../store/clocks.js';
import type { Context } from '../store/context.js';
import { daysWorked, listConversations } from '../store/conversations.js';
import { dependents } from './dependents.js';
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

export interface SkillUsage extends Idleness {
  skill: LibrarySkill;
  /** Its own, or that of a skill which depends on it. */
  lastUse: number;
  /** Why it is at work although no use is logged. */
  needed?: string;
}

/** How long a skill is stale, and is said to be going, before it is archived. */
export const NOTICE_DAYS = 14;
/** A date that lies further than this beyond all that was seen on earlier days may come from a wrong clock. */
const BELIEVABLE_MS = 90 * DAY_MS;

/** The skills whose status is due to change. */
export function dueMoves(context: Context, stock: Stock, usage: SkillUsage[]): Move[] {
  const { db, paths, settings } = context;
  const now = context.now();
  const clocks = listClocks(db, paths.library);
  // Tonight's conversations are dated by the same clock, so they cannot vouch for it.
  const lastWorked = Date.parse(daysWorked(db, now - 2 * DAY_MS).at(-1)?.day ?? '') || 0;
  const isAhead = (at?: number | null): boolean => (at ?? 0) > now + DAY_MS;
  const { staleDays, staleWorkedDays, archiveDays, archiveWorkedDays } = settings.curator;

  const moves = usage.flatMap(({ skill, days, worked, lastUse, needed }): Move[] => {
    const reason = `unused for ${counted(days, 'day')}, and you worked on ${worked} of them`;
    const isIdle = !needed && days >= staleDays && worked >= staleWorkedDays;
    if (skill.status === 'active') return isIdle ? [{ skill, to: 'stale', reason }] : [];
    const staleAt = skill.record?.staleAt;
    if (needed) return [{ skill, to: 'active', reason: needed }];
    if (isAhead(staleAt)) return [{ skill, to: 'active', reason: 'it was marked on a date that has not come' }];

    const warnedAt = clocks.get(skill.name)?.warnedAt ?? now;
    const isWarned = now - Math.max(warnedAt, staleAt ?? 0) >= NOTICE_DAYS * DAY_MS;
    const isDateSound = now - Math.max(warnedAt, lastWorked) <= BELIEVABLE_MS;
    if (isWarned && isDateSound && days >= archiveDays && worked >= archiveWorkedDays)
      return [{ skill, to: 'archived', reason }];
    const isUsedAgain = !isIdle && (lastUse > (staleAt ?? now) || now - lastUse < staleDays * DAY_MS);
    return isUsedAgain ? [{ skill, to: 'active', reason: `used on ${isoDate(lastUse)}` }] : [];
  });
  // Stale by today and archived after it: the clock ran ahead then. One that is far behind now sees neither.
  const early = stock.skills.filter(
    ({ status, name, record: { staleAt, archivedAt, mergedInto } = {} }) =>
      status === 'archived' &&
      !mergedInto &&
      (staleAt ?? Infinity) <= now &&
      isAhead(archivedAt) &&
      stock.skills.every((other) => other.status === 'archived' || other.name !== name),
  );
  const reason = 'it was archived on a date that has not come';
  return [...moves, ...early.map((skill): Move => ({ skill, to: 'active', reason }))];
}

/** Starts the notice of each skill that is newly stale, and notes the earliest time at which each can be archived. */
export function giveNotice(context: Context, { skills }: Stock, usage: SkillUsage[]): void {
  const { db, paths, settings } = context;
  const now = context.now();
  const clocks = listClocks(db, paths.library);
  const idleDays = new Map(usage.map(({ skill, days }) => [skill.name, Math.max(0, days)]));
  const stale = new Map(
    skills.filter((skill) => ages(skill) && skill.status === 'stale').map((skill) => [skill.name, skill]),
  );
  const hasHistory = listConversations(db, now).length > 0;
  for (const [name, clock] of clocks) {
    const skill = stale.get(name);
    const warnedAt = Math.max(clock.warnedAt ?? now, skill?.record?.staleAt ?? 0);
    const idleEnough = now + (settings.curator.archiveDays - (idleDays.get(name) ?? 0)) * DAY_MS;
    // When the dates disagree, either may be the wrong one, so the notice starts again at the next run.
    const isRunning = skill && hasHistory && warnedAt <= now;
    clock.warnedAt = isRunning ? warnedAt : null;
    clock.archiveAt = isRunning ? Math.max(warnedAt + NOTICE_DAYS * DAY_MS, idleEnough) : null;
  }
  saveClocks(db, paths.library, clocks);
}

/** Of each skill that ages. */
export function usageOf(context: Context, stock: Stock): SkillUsage[] {
  const { db, paths } = context;
  const now = context.now();
  const firstRead = listConversations(db, now)[0]?.startedAt ?? now;
  const work = daysWorked(db, now);
  const workedIn = memoised((project: string | null) =>
    unique(work.filter((day) => !project || day.project === project).map(({ day }) => Date.parse(day))),
  );
  const knownUntil = usesKnownUntil(context, stock.machines);
  const clocks = listClocks(db, paths.library);
  const dependentsOf = dependents(context, stock);
  const guards = guarding(context, stock);
  const curated = stock.skills.filter(ages);
  const mayGo = new Set(curated.map(({ path }) => path));

  return curated.map((skill) => {
    const { record, project } = skill;
    const clock = clocks.get(skill.name) ?? { firstMet: now, unseen: [] };
    const users = dependentsOf(skill);
    const keeper = users.find((path) => !mayGo.has(path) || guards.has(path));
    const lastUse = Math.max(...[skill.path, ...users].map((path) => stock.lastUse({ path }) ?? 0));
    const born = Math.max(record?.publishedAt ?? clock.firstMet, skill.created ?? 0);
    const start = Math.max(born, lastUse, record?.restoredAt ?? 0, firstRead);
    const needed = guards.has(skill.path) ? 'the hooks tell its lessons' : keeper && `${keeper} names it`;
    return { skill, lastUse, needed, ...idleness(start, knownUntil, clock, workedIn(project)) };
  });
}

/** Nothing tells since when the person has kept one from the model, so none of its idle time counts. */
function ages(skill: LibrarySkill): boolean {
  return isCurated(skill) && !isHiddenByPerson(skill);
}

/** By path. A stop that works is never set off, and a rule that is told at every start leaves no trace when it is kept. */
function guarding(context: Context, stock: Stock): Set<string> {
  const atWork = whatIsTold(context, stock).filter(
    ({ told, stops, lesson: { skill, trigger, author } }) =>
      stops || author === 'person' || (told && skill.kind === 'lessons' && trigger.kind === 'start'),
  );
  return new Set(atWork.map(({ lesson }) => lesson.skill.path));
}

function idleness(start: number, now: number, { unseen }: Clock, workedDays: number[]): Idleness {
  const stops = unseen
    .map(({ from, to = now }) => ({ from: Math.max(from, start), to: Math.min(to, now) }))
    .filter(({ from, to }) => to > from);
  const running = now - start - sum(stops.map(({ from, to }) => to - from));
  const worked = workedDays.filter(
    (at) => at > start && at <= now && !stops.some(({ from, to }) => at > from && at <= to),
  );
  return { days: Math.floor(running / DAY_MS), worked: worked.length };
}
