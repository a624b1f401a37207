import { counted } from '../common/text/cut.js';
import { DAY_MS, isoDate } from '../common/time.js';
import { isCurated, isPublished, type Library } from '../library/library.js';
import { listClocks } from '../store/clocks.js';
import type { Context } from '../store/context.js';
import { NOTICE_DAYS } from './lifecycle.js';
import { measureRoom } from './room.js';
import { takeStock } from './stock.js';

/** What the curator is about to archive, soonest first, and what it has lately archived. */
export type Departures = Record<'leaving' | 'gone', { name: string; at: number; since?: number | null }[]>;

const LATELY_MS = 30 * DAY_MS;

export function departures({ db, paths, now }: Context, { skills }: Library): Departures {
  const clocks = listClocks(db, paths.library);
  const leaving = skills.flatMap((skill) => {
    const { archiveAt: at, warnedAt: since } = clocks.get(skill.name) ?? {};
    return at && isCurated(skill) && skill.status === 'stale' ? { name: skill.name, at, since } : [];
  });
  const gone = skills.flatMap(({ name, status, record }) => {
    const at = record?.archivedAt ?? 0;
    return status === 'archived' && !record?.mergedInto && now() - at < LATELY_MS ? { name, at } : [];
  });
  return { leaving: leaving.sort((a, b) => a.at - b.at), gone };
}

/** For the proposals file. */
export function departureLines({ leaving, gone }: Departures): string[] {
  const list = (heading: string, skills: Departures['gone'], when: string): string[] =>
    skills.length > 0 ? ['', heading, '', ...skills.map(({ name, at }) => `- ${name}, ${when} ${isoDate(at)}`)] : [];
  return [
    ...list('Unused, and about to be archived. To keep one, use it or run `harvest pin NAME`:', leaving, 'not before'),
    ...list('Archived. To bring one back, run `harvest restore NAME`:', gone, 'on'),
  ];
}

/** For `init`: what the library holds, and what will happen to it. */
export function describeLibrary(context: Context): { skills: number; curated: number; text: string } {
  const { paths, settings } = context;
  const { staleDays, archiveDays } = settings.curator;
  const stock = takeStock(context);
  const skills = stock.skills.filter((skill) => isPublished(skill) && !skill.builtIn);
  const curated = skills.filter(isCurated).length;
  const cut = measureRoom(context, stock).cut.length;
  const lines = [
    `${paths.library} holds ${counted(skills.length, 'skill')}${skills.length > 0 ? ', which Claude Code will load' : ''}.`,
    skills.length > curated && `Left alone, being pinned or not marked "author: auto": ${skills.length - curated}.`,
    curated > 0 && `Curated, being marked "author: auto": ${curated}. Time before adoption does not count as idle.`,
    `A curated skill is marked stale after ${staleDays} days without a use, and archived after ${archiveDays},`,
    `with at least ${NOTICE_DAYS} days' notice. Nothing is deleted. To keep one as it is: harvest pin NAME`,
    cut > 0 &&
      `Claude Code's listing has no room for ${counted(cut, 'description')}; those skills do not age meanwhile.`,
    ...stock.problems.map(({ message }) => message),
  ];
  return { skills: skills.length, curated, text: lines.filter(Boolean).join('\n') };
}
