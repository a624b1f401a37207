import { addTo, tally, unique } from '../collections.js';
import type { Context } from '../context.js';
import type { Candidate, Occurrence } from '../mine/types.js';
import { listRecords, type SkillRecord } from '../store/skills.js';
import { listVerdicts, type Verdict } from '../store/verdicts.js';

/** A verdict on a candidate, and the candidate as it was then. */
export interface Judged {
  verdict: Verdict;
  then: Candidate;
}

/** Candidate id → the skill that covers it, be that published, waiting or someone else's. Reads no skill file. */
export function coveredBy(context: Context, candidates: Candidate[]): Map<string, string> {
  const memory = new Memory(context);
  return new Map(
    candidates.flatMap((candidate) => {
      const names = memory.about(candidate).flatMap(({ verdict }) => {
        const record = memory.recordOf(verdict);
        if (record) return record.rejected ? [] : [record.name];
        return verdict.outcome === 'duplicate' && verdict.skill ? [verdict.skill] : [];
      });
      return names.slice(-1).map((name) => [candidate.id, name] as const);
    }),
  );
}

/** What has been decided in this library. Ids change when candidates are counted again; occurrences do not. */
export class Memory {
  readonly verdicts: Verdict[];
  readonly records: Map<string, SkillRecord>;
  readonly #byEvent = new Map<string, Judged[]>();

  constructor({ db, paths }: Context) {
    this.verdicts = listVerdicts(db, paths.library);
    this.records = new Map(listRecords(db, paths.library).map((record) => [record.name, record]));
    for (const verdict of this.verdicts) {
      for (const then of verdict.candidates) {
        const judged = { verdict, then };
        for (const occurrence of then.occurrences) {
          for (const key of keysOf(then, occurrence)) addTo(this.#byEvent, key, judged);
        }
      }
    }
  }

  /** The verdicts on this candidate, under whatever id it had, oldest first. */
  about(candidate: Candidate): Judged[] {
    const hits = candidate.occurrences.flatMap((occurrence) =>
      unique(keysOf(candidate, occurrence).flatMap((key) => this.#byEvent.get(key) ?? [])),
    );
    return tally(hits)
      .filter(([{ then }, shared]) => then.id === candidate.id || isMostOfEither(shared, then, candidate))
      .map(([judged]) => judged)
      .sort((a, b) => a.verdict.id - b.verdict.id);
  }

  /** The skill that carries a verdict's candidates today. None when writing it was undone. */
  recordOf(verdict: Verdict): SkillRecord | undefined {
    if (verdict.outcome !== 'written' && verdict.outcome !== 'revised') return undefined;
    const isNameReused = this.verdicts.some(
      (later) => later.id > verdict.id && later.outcome === 'written' && later.skill === verdict.skill,
    );
    let record = isNameReused ? undefined : this.records.get(verdict.skill ?? '');
    for (let hops = 0; record?.mergedInto && hops < this.records.size; hops++) {
      record = this.records.get(record.mergedInto) ?? record;
    }
    return record;
  }

  /** The verdicts whose candidates a skill carries, oldest first. */
  carriedBy(name: string): Verdict[] {
    return this.verdicts.filter((verdict) => this.recordOf(verdict)?.name === name);
  }
}

/** Whether two candidates, of any kind, are mostly about the same episodes. */
export function isSameWork(a: Candidate, b: Candidate): boolean {
  const episodes = new Set(a.occurrences.map(({ episode }) => episode));
  return isMostOfEither(b.occurrences.filter(({ episode }) => episodes.has(episode)).length, a, b);
}

function isMostOfEither(shared: number, a: Candidate, b: Candidate): boolean {
  return shared * 2 > Math.min(a.occurrences.length, b.occurrences.length);
}

// Two pitfalls often share their episodes, and even their cure, but never their failure.
function keysOf({ kind }: Candidate, { episode, events }: Occurrence): string[] {
  const telling = kind === 'pitfall' ? events.slice(0, 1) : events;
  return (telling.length > 0 ? telling : [episode]).map((id) => `${kind} ${id}`);
}
