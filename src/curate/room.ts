import { basename } from 'node:path';
import { counted } from '../common/text/cut.js';
import { hiding, showing } from '../library/changes.js';
import { pluginsSwitchedOff } from '../library/installed.js';
import { type Commit, withLibrary } from '../library/journal.js';
import { isCurated, isHiddenByPerson, isPublished, type LibrarySkill } from '../library/library.js';
import { pluginName } from '../library/manifest.js';
import { type Clock, listClocks, saveClocks } from '../store/clocks.js';
import type { Context } from '../store/context.js';
import { listConversations } from '../store/conversations.js';
import type { Wait } from '../store/skills.js';
import {
  BUNDLED_CHARACTERS,
  described,
  type Listing,
  type ListingEntry,
  lengthsOf,
  listingBudget,
  listingsOf,
  sizeOf,
} from './listing.js';
import { type Stock, takeStock } from './stock.js';

/** In characters, for the project where the listing is fullest. */
export interface Room {
  budget: number;
  /** By all skills, Claude Code's own included. */
  used: number;
  /** The budget at which no project would lose a description. */
  needed: number;
  /** By the library, and the most that it may. */
  ours: number;
  allowed: number;
  /** Skills of the library whose description does not fit. */
  cut: string[];
}

type IsHidden = (skill: LibrarySkill) => boolean;

export function measureRoom(context: Context, stock: Stock, isHidden: IsHidden = ({ hidden }) => hidden): Room {
  const listings = listingsOf(context, stock).map((listing) => {
    const entries = shownIn(listing, isHidden);
    return { entries, budget: listing.budget, used: BUNDLED_CHARACTERS + sizeOf(entries) };
  });
  const { budget, used } = listings.reduce((a, b) => (b.used / b.budget > a.used / a.budget ? b : a));
  const seen = new Set(listings.flatMap((one) => described(one.entries, one.budget).map(({ skill }) => skill)));
  return {
    budget,
    used,
    needed: Math.max(...listings.map((one) => one.used)),
    ours: Math.max(...listings.map(({ entries }) => oursIn(entries))),
    allowed: allowance(context),
    cut: stock.skills
      .filter((skill) => isPublished(skill) && !isHidden(skill) && !seen.has(skill))
      .map(({ name }) => name),
  };
}

export function describeRoom({ budget, used, ours, allowed, cut }: Room): string {
  const [all, most, mine, share] = [used, budget, ours, allowed].map((count) => count.toLocaleString('en'));
  const sentence = `Claude Code's skill listing takes about ${all} of ${most} characters; the library takes ${mine} of its ${share}.`;
  return cut.length > 0
    ? `${sentence} The model sees only the name of ${counted(cut.length, 'skill')} of it.`
    : sentence;
}

/** Before publishing: hides stale skills if that makes room for a new one, and otherwise says why it must wait. */
export function makeRoom(
  context: Context,
  draft: { name: string; description: string; project: string | null },
): Promise<Wait | undefined> {
  return withLibrary(context, (commit, library) => {
    const stock = takeStock(context, library);
    const size = sizeOf([lengthsOf(`${pluginName(context)}:${draft.name}`, draft.description)]);
    const all = listingsOf(context, stock);
    const own = all.filter(({ project }) => project === draft.project);
    const listings = own.length > 0 ? own : all;
    const hidden =
      stock.unsynced.length > 0 ? new Set<LibrarySkill>() : toHide(stock, listings, allowance(context) - size);
    const shown = listings.map((listing) => shownIn(listing, (skill) => skill.hidden || hidden.has(skill)));
    const budget = own[0]?.budget ?? listingBudget(context);
    const cure = 'Reject or merge skills that you do not need';
    if (shown.some((entries) => oursIn(entries) + size > allowance(context))) {
      const detail = `The library has used up its share of Claude Code's skill listing. ${cure}, or raise curator.listingShare.`;
      return { kind: 'room', detail };
    }
    if (shown.some((entries) => BUNDLED_CHARACTERS + sizeOf(entries) + size > budget)) {
      const detail = `Claude Code's skill listing is full, so the model would see only its name. ${cure}, or raise skillListingBudgetFraction in its settings.`;
      return { kind: 'room', detail };
    }
    const fresh = [...hidden].filter((skill) => !skill.hidden);
    for (const skill of fresh) commit(hiding(skill));
    if (fresh.length > 0) noteVisibility(context, stock, (skill) => skill.hidden || hidden.has(skill));
    return undefined;
  });
}

/** Hides as few stale skills as keeps the library within its share, and shows again those that fit. */
export function keepWithinShare(context: Context, stock: Stock, commit: Commit): { hidden: string[]; room: Room } {
  const hidden = toHide(stock, listingsOf(context, stock), allowance(context));
  const isHidden: IsHidden = (skill) => (mayHide(skill) ? hidden.has(skill) : skill.hidden);
  const changed = stock.skills.filter((skill) => isHidden(skill) !== skill.hidden);
  for (const skill of changed) commit(skill.hidden ? showing(skill) : hiding(skill));
  return {
    hidden: changed.filter(isHidden).map(({ name }) => name),
    room: noteVisibility(context, stock, isHidden),
  };
}

function toHide(stock: Stock, listings: Listing[], allowed: number): Set<LibrarySkill> {
  const hidden = new Set<LibrarySkill>();
  const lastUse = ({ skill }: ListingEntry): number => (skill && stock.lastUse(skill)) ?? 0;
  for (const listing of listings) {
    const entries = shownIn(listing, (skill) => (mayHide(skill) ? hidden.has(skill) : skill.hidden));
    let size = oursIn(entries);
    // Those already hidden go first, so that no file is rewritten week after week.
    entries.sort((a, b) => Number(b.skill?.hidden ?? 0) - Number(a.skill?.hidden ?? 0) || lastUse(a) - lastUse(b));
    for (const entry of entries) {
      if (size <= allowed || !entry.skill || !mayHide(entry.skill)) continue;
      hidden.add(entry.skill);
      size -= sizeOf([entry]);
    }
  }
  return hidden;
}

/** Stops the clock of each skill whose description the model cannot see, and starts the others'. */
function noteVisibility(context: Context, stock: Stock, isHidden: IsHidden): Room {
  const { db, paths } = context;
  const now = context.now();
  const room = measureRoom(context, stock, isHidden);
  const cut = new Set(room.cut);
  const isOff = pluginsSwitchedOff(paths.claudeDir).includes(`${basename(paths.library)}@skills-dir`);
  const known = listClocks(db, paths.library);
  const isBeforeHistory = listConversations(db, now).length === 0 && listConversations(db).length > 0;
  // A machine that has lost its date would make every skill that it meets tonight look old.
  if (isBeforeHistory && context.asOf === undefined) return room;
  const clocks = stock.skills.filter(isPublished).map((skill): [string, Clock] => {
    const clock = known.get(skill.name) ?? { firstMet: now, unseen: [] };
    // It was met while the date ran ahead.
    if (clock.firstMet > now && context.asOf === undefined) Object.assign(clock, { firstMet: now, unseen: [] });
    const open = clock.unseen.find(({ to }) => to === undefined);
    const isUnseen = isOff || isHidden(skill) || cut.has(skill.name);
    if (open) Object.assign(open, { from: Math.min(open.from, now), to: isUnseen ? undefined : now });
    else if (isUnseen) clock.unseen.push({ from: now });
    return [skill.name, clock];
  });
  saveClocks(db, paths.library, new Map(clocks));
  return room;
}

function mayHide(skill: LibrarySkill): boolean {
  return isCurated(skill) && skill.status === 'stale' && !isHiddenByPerson(skill);
}

function shownIn({ entries }: Listing, isHidden: IsHidden): ListingEntry[] {
  return entries.filter(({ skill }) => !skill || !isHidden(skill));
}

function oursIn(entries: ListingEntry[]): number {
  return sizeOf(entries.filter(({ skill }) => skill));
}

function allowance(context: Context): number {
  return Math.floor(listingBudget(context) * context.settings.curator.listingShare);
}
