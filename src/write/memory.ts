import { addTo, groupBy, sharedCount, tally, unique } from '../common/collections.js';
import type { Candidate, Occurrence } from '../learn/mine/types.js';
import type { Context } from '../store/context.js';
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
  readonly #byEvent = new Map<string, { judged: Judged; old: Occurrence }[]>();
  readonly #lastWritten = new Map<string | null, number>();
  readonly #byCarrier: Map<string | undefined, Verdict[]>;

  constructor({ db, paths }: Context) {
    this.verdicts = listVerdicts(db, paths.library);
    this.records = new Map(listRecords(db, paths.library).map((record) => [record.name, record]));
    for (const verdict of this.verdicts) {
      if (verdict.outcome === 'written') this.#lastWritten.set(verdict.skill, verdict.id);
      for (const then of verdict.candidates) {
        const judged = { verdict, then };
        for (const old of then.occurrences) {
          for (const id of unique([old.episode, ...old.events])) addTo(this.#byEvent, id, { judged, old });
        }
      }
    }
    this.#byCarrier = groupBy(this.verdicts, (verdict) => this.recordOf(verdict)?.name);
  }

  /** The verdicts on this candidate, under whatever id and kind it had, oldest first. */
  about(candidate: Candidate): Judged[] {
    const hits = candidate.occurrences.flatMap((occurrence) =>
      unique(
        unique([occurrence.episode, ...occurrence.events].flatMap((id) => this.#byEvent.get(id) ?? []))
          .filter(({ judged, old }) => isSameOccasion(judged.then, old, candidate, occurrence))
          .map(({ judged }) => judged),
      ),
    );
    return tally(hits)
      .filter(([{ then }, shared]) => then.id === candidate.id || isMostOfEither(shared, then, candidate))
      .map(([judged]) => judged)
      .sort((a, b) => a.verdict.id - b.verdict.id);
  }

  /** The skill that carries a verdict's candidates today. None when writing it was undone. */
  recordOf(verdict: Verdict): SkillRecord | undefined {
    if (verdict.outcome !== 'written' && verdict.outcome !== 'revised') return undefined;
    const isNameReused = (this.#lastWritten.get(verdict.skill) ?? 0) > verdict.id;
    let record = isNameReused ? undefined : this.records.get(verdict.skill ?? '');
    for (let hops = 0; record?.mergedInto && hops < this.records.size; hops++) {
      record = this.records.get(record.mergedInto) ?? record;
    }
    return record;
  }

  /** The verdicts whose candidates a skill carries, oldest first. */
  carriedBy(name: string): Verdict[] {
    return [...(this.#byCarrier.get(name) ?? [])];
  }
}

/**
 * Counting again may see a request as a workflow or a correction, which cite other events of the same episodes. Then
 * the episodes must agree, and so must the steps or the words.
 */
function isSameOccasion(then: Candidate, old: Occurrence, candidate: Candidate, occurrence: Occurrence): boolean {
  const marks = marksOf(then, old);
  if (then.kind === candidate.kind && marksOf(candidate, occurrence).some((mark) => marks.includes(mark))) return true;
  if (!isWork(then) || !isWork(candidate)) return false;
  const sharesStep = occurrence.events.some((id) => id !== occurrence.episode && old.events.includes(id));
  const [own, other] = [subjectsOf(then), subjectsOf(candidate)];
  const shared = sharedCount(own, other);
  return sharesStep || (shared > 0 && 2 * shared >= Math.min(own.size, other.size));
}

// Two pitfalls often share their episodes, and even their cure, but never their failure.
function marksOf({ kind }: Candidate, { episode, events }: Occurrence): string[] {
  const telling = kind === 'pitfall' ? events.slice(0, 1) : events;
  return telling.length > 0 ? telling : [episode];
}

function isWork({ kind, wantedName }: Candidate): boolean {
  return kind !== 'pitfall' || wantedName !== undefined;
}

/** Its commands without their arguments, its files and its usual wording. Any job may end with a commit. */
function subjectsOf({ commands, files, phrases }: Candidate): Set<string> {
  const telling = commands.filter((command) => !/\bgit (?:add|commit|push)\b/.test(command));
  const steps = [...telling.map((command) => command.replace(/ (?:-|["']?<).*/, '')), ...files];
  return new Set(steps.length > 0 ? steps : phrases.slice(0, 1).map((phrase) => phrase.toLowerCase()));
}

function isMostOfEither(shared: number, a: Candidate, b: Candidate): boolean {
  return shared * 2 > Math.min(a.occurrences.length, b.occurrences.length);
}
