import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { compareText, uniqueBy } from '../common/collections.js';
import { readJson, readTextIfPresent, writeWhole } from '../common/files.js';
import { digest } from '../common/text/hash.js';
import { DAY_MS, isoDate } from '../common/time.js';
import type { Context } from '../store/context.js';
import { getFact, setFact } from '../store/facts.js';
import { entriesOf, type LibraryProblem } from './folder.js';

// A synced library has no owner. Each machine keeps one file in `.machines/` with what only its database knows, and
// writes no other's, so these never clash. A new database starts a new file, and the old one goes on counting.

const key = z.object({ project: z.string(), remote: z.string().optional() });
const skillNote = z
  .object({
    /** The fingerprint of the file as this machine last wrote it. */
    written: z.string(),
    key,
    folders: z.string().array(),
    pinned: z.boolean(),
    hiddenForRoom: z.boolean(),
    restoredAt: z.number(),
    used: z.number(),
  })
  .partial();
const reportSchema = z.object({
  machine: z.string(),
  /** The day up to which its uses are given. */
  heard: z.iso.date(),
  hasOpenCode: z.boolean(),
  /** Its proposals are in `.curator-proposals.md`. */
  hasUsualProposals: z.boolean(),
  /** Those that it has in the library's folder. */
  skills: z.record(z.string(), skillNote),
  /** Those that it has moved out on purpose. */
  movedOut: z.string().array(),
  /** Those of them that it has promoted, with the project that has each now. */
  promoted: z.record(z.string(), key).default({}),
  /** The id of every lesson that it has seen in a skill. */
  lessons: z.string().array(),
  /** Lessons that the person has deleted, rejected or promoted there. */
  retired: z.record(z.string(), z.object({ text: z.string(), key: key.optional() })),
  /** By `lineMark`, when it first saw each line of a skill of lessons; and the lines that it wrote itself. */
  lines: z.record(z.string(), z.number()),
  ownLines: z.string().array(),
});

export type MachineReport = z.infer<typeof reportSchema>;
export type SkillNote = z.infer<typeof skillNote>;

export interface Machines {
  /** This machine's id, and its file. */
  machine: string;
  path: string;
  own?: MachineReport;
  /** Every other file. */
  others: MachineReport[];
  /** Ours and theirs. */
  all: MachineReport[];
  /** The latest of each other machine that is still in use. */
  peers: MachineReport[];
  problems: LibraryProblem[];
}

interface Adoption {
  day: string;
  /** Skills that are no longer waited for. */
  waived: string[];
}

const FOLDER = '.machines';
/** Names the one installation that looked after a library, before there were machine files. */
const OWNER_MARK = '.harvest-installation';
const SILENT_DAYS = 180;

export function readMachines(context: Context): Machines {
  const folder = join(context.paths.library, FOLDER);
  const machine = machineId(context);
  const path = join(folder, `${machine}-${digest(databaseId(context), 6)}.json`);
  const found: Machines = { machine, path, others: [], all: [], peers: [], problems: [] };
  for (const file of entriesOf(folder).flatMap((name) => (name.endsWith('.json') ? join(folder, name) : []))) {
    const report = readJson(file, reportSchema);
    if (report) found.all.push(report);
    if (file === path) found.own = report;
    else if (report) found.others.push(report);
    else found.problems.push({ path: file, message: `${file} cannot be read. Let the sync finish, or delete it.` });
  }
  const silentSince = isoDate(context.now() - SILENT_DAYS * DAY_MS);
  const latestFirst = found.others.toSorted((a, b) => compareText(b.heard, a.heard));
  found.peers = uniqueBy(latestFirst, (report) => report.machine).filter(
    (report) => report.machine !== machine && report.heard > silentSince && report.heard > adoption(context).day,
  );
  return found;
}

export function saveReport(context: Context, { path, own }: Machines, report: MachineReport): void {
  const text = `${JSON.stringify(report, null, 1)}\n`;
  if (!own) machineId(context, true);
  if (readTextIfPresent(path) !== text) writeWhole(path, text);
}

/** The time up to which every machine's uses are known. */
export function usesKnownUntil(context: Context, { peers }: Machines): number {
  return Math.min(context.now(), ...peers.map(({ heard }) => Date.parse(heard) + DAY_MS));
}

/** Proposals are a machine's own. The usual file stays with the machine that had it first. */
export function proposalsFile(context: Context, machines: Machines = readMachines(context)): string {
  const { proposals } = context.paths;
  return hasUsualProposals(context, machines) ? proposals : proposals.replace(/md$/, `${machines.machine}.md`);
}

export function hasUsualProposals(context: Context, { machine, own, peers }: Machines): boolean {
  const rivals = peers.filter((peer) => peer.hasUsualProposals);
  if (own?.hasUsualProposals) return rivals.every((rival) => rival.machine > machine);
  return rivals.length === 0 && !hasOtherOwner(context);
}

/** An earlier version wrote the library from another database, which alone knew the projects of its skills. */
export function hasOtherOwner(context: Context): boolean {
  const owner = readTextIfPresent(ownerMark(context))?.trim();
  return Boolean(owner) && owner !== databaseId(context);
}

/** Another database on this machine has used the library. */
export function hasSecondState(context: Context): boolean {
  const { machine, others } = readMachines(context);
  return hasOtherOwner(context) || others.some((report) => report.machine === machine);
}

export function ownerMark({ paths }: Context): string {
  return join(paths.library, OWNER_MARK);
}

export function adoption({ db, paths }: Context): Adoption {
  return getFact<Adoption>(db, `adopted ${paths.library}`) ?? { day: '', waived: [] };
}

/** Stops waiting for other machines until they are heard from again, and for these skills of theirs. */
export function stopWaiting(context: Context, awaited: string[]): void {
  const waived = [...adoption(context).waived, ...awaited];
  setFact(context.db, `adopted ${context.paths.library}`, { day: isoDate(context.now()), waived });
}

export function lineMark(skill: string, line: string): string {
  return digest(`${skill}\n${line.trim()}`, 10);
}

/** Another machine that is still in use wrote the line. */
export function isPeers({ peers }: Machines, mark: string): boolean {
  return peers.some(({ ownLines }) => ownLines.includes(mark));
}

/** It comes out the same after the database is lost, and different where the database was copied to. */
function machineId({ db, paths }: Context, keep = false): string {
  const home = statSync(paths.home, { throwIfNoEntry: false });
  const fact = `machine ${paths.home} ${home?.ino}`;
  const id = getFact<string>(db, fact) ?? digest(`${fact} ${home?.birthtimeMs}`, 8);
  // Some file systems give a time of birth that changes.
  if (keep) setFact(db, fact, id);
  return id;
}

function databaseId({ db }: Context): string {
  return getFact<string>(db, 'database-id') ?? '';
}
