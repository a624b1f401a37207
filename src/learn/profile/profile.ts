import { compareText } from '../../common/collections.js';
import { isoDate } from '../../common/time.js';
import type { Entry, Evidence, ForgottenEntry, StoredEntries } from '../../store/profile.js';
import { describe, hasFaded, idOf, MAX_EVIDENCE, type Scales, strongestFirst } from './entry.js';
import { contradicts, repeats } from './stance.js';

/** Of learned entries. What the person typed can always be brought back. */
const MAX_FORGOTTEN = 200;

/** The entries, and the rules by which they come and go. It touches no file. */
export class Profile {
  active: Entry[] = [];
  /** Oldest first. */
  forgotten: ForgottenEntry[];
  /** Those of them that went since this was made. */
  readonly dropped: ForgottenEntry[] = [];
  readonly #scales: Scales;

  /** `before` is what stood when the files were last read. */
  constructor(scales: Scales, inFiles: Entry[], before: StoredEntries) {
    this.#scales = scales;
    const present = new Set(inFiles.map(idOf));
    const known = new Set(before.active.map(idOf));
    this.forgotten = before.forgotten.filter((entry) => !present.has(idOf(entry)));
    for (const entry of before.active) if (!present.has(idOf(entry))) this.forget(entry, 'taken out of its file');
    this.active = inFiles.filter((entry) => known.has(idOf(entry)));
    for (const entry of inFiles) if (!known.has(idOf(entry))) this.#admit(entry);
  }

  /** Adds an entry, or confirms the one that says the same. Gives what stands for it, unless a stronger one forbids it. */
  take(entry: Entry, replaces?: string): Entry | undefined {
    const same = this.active.find((each) => repeats(entry, each) && mayJoin(entry, each));
    if (!same) return this.#admit(entry, replaces);
    const isByHand = entry.source === 'hand';
    const confirmed: Entry = {
      ...same,
      ...(isByHand && { text: entry.text, source: 'hand', standIn: entry.standIn ?? same.standIn }),
      // Said in two projects, it is the person's and not a project's.
      project: same.project === entry.project ? same.project : undefined,
      confirmed: compareText(entry.confirmed, same.confirmed) > 0 ? entry.confirmed : same.confirmed,
      evidence: latest([...same.evidence, ...entry.evidence]),
    };
    this.active = this.active.filter((each) => each !== same);
    return this.#admit(confirmed, replaces);
  }

  forget(entry: Entry, why: string): void {
    const gone = { ...entry, forgotten: { at: isoDate(this.#scales.now()), why } };
    this.active = this.active.filter((each) => each !== entry);
    this.forgotten = [...this.forgotten.filter((each) => idOf(each) !== idOf(entry)), gone];
    const learned = this.forgotten.filter(({ source }) => source !== 'hand');
    if (learned.length > MAX_FORGOTTEN) this.forgotten.splice(this.forgotten.indexOf(learned[0] as ForgottenEntry), 1);
    this.dropped.push(gone);
  }

  forgetFaded(now: number): void {
    const scales = { settings: this.#scales.settings, now: () => now };
    for (const entry of this.active) if (hasFaded(scales, entry)) this.forget(entry, 'faded');
  }

  keepToCapacity(): void {
    const counted = this.active.filter(({ section }) => section !== 'private');
    // Reversed, so that of two equally strong entries the later one stays.
    const weakest = strongestFirst(this.#scales, counted.reverse()).slice(this.#scales.settings.profile.capacity);
    for (const entry of weakest) this.forget(entry, 'the weakest in a full profile');
  }

  /** Takes evidence back. A learned entry that rested on it alone goes without a trace, and is given. */
  withdraw(isVoid: (evidence: Evidence, entry: Entry) => boolean): Entry[] {
    const erased: Entry[] = [];
    const without = <Kind extends Entry>(entry: Kind): Kind[] => {
      const evidence = entry.evidence.filter((each) => !isVoid(each, entry));
      if (evidence.length === entry.evidence.length) return [entry];
      if (evidence.length > 0 || entry.source === 'hand') return [{ ...entry, evidence }];
      erased.push(entry);
      return [];
    };
    this.active = this.active.flatMap(without);
    this.forgotten = this.forgotten.flatMap(without);
    return erased;
  }

  #admit(entry: Entry, replaces = ''): Entry | undefined {
    // A line of a request is a label, a colon and the text.
    const named = `: ${replaces.trim().toLowerCase()}`;
    const isNamed = ({ section, text, project }: Entry): boolean =>
      section !== 'private' &&
      (project ?? entry.project) === (entry.project ?? project) &&
      named.endsWith(`: ${text.toLowerCase()}`);
    const opposed = this.active.filter((each) => isNamed(each) || contradicts(entry, each));
    const stronger = opposed.find((each) => prevails(each, entry));
    if (stronger) {
      this.forget(entry, `overruled by ${describe(stronger)}`);
      return undefined;
    }
    for (const each of opposed) this.forget(each, `replaced by ${describe(entry)}`);
    this.forgotten = this.forgotten.filter((each) => idOf(each) !== idOf(entry));
    this.active.push(entry);
    return entry;
  }
}

/** The project that the person gave an entry is changed by nobody else. */
function mayJoin(arriving: Entry, active: Entry): boolean {
  const isBound = ({ source, project }: Entry): boolean => source === 'hand' && project !== undefined;
  if (arriving.project === active.project) return true;
  return !isBound(arriving) && (!isBound(active) || arriving.source === 'hand');
}

/** Logs may be read out of order, so the newer entry is the one with the later date. */
function prevails(active: Entry, arriving: Entry): boolean {
  const isByHand = active.source === 'hand';
  return isByHand === (arriving.source === 'hand') ? active.confirmed > arriving.confirmed : isByHand;
}

/** A conversation or a skill counts once. */
function latest(evidence: Evidence[]): Evidence[] {
  const byOrigin = new Map(evidence.map((each) => [each.conversation ?? each.edited ?? each.rejected ?? each, each]));
  return [...byOrigin.values()].sort((a, b) => (a.at ?? '').localeCompare(b.at ?? '')).slice(-MAX_EVIDENCE);
}
