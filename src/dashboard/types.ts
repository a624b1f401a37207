import type { Lesson, LessonLine } from '../common/lesson.js';
import type { Proposal } from '../curate/proposals/pending.js';
import type { BenchHistory } from '../evaluate/bench/history.js';
import type { Score } from '../evaluate/bench/scores.js';
import type { Flag } from '../evaluate/outcomes/flags.js';
import type { LessonRecord, SkillOutcome } from '../evaluate/outcomes/outcomes.js';
import type { FailureHistory } from '../evaluate/reflect/history.js';
import type { Repeats } from '../evaluate/repeats.js';
import type { Status } from '../library/library.js';
import type { Failure, Patch } from '../store/failures.js';
import type { Run } from '../store/runs.js';
import type { Spend } from '../store/spend.js';

/** All that the page shows. Times are epoch milliseconds, and a `day` is written `2026-03-01`. */
export interface Dashboard {
  now: number;
  lastRun?: Run;
  /** Files of the library that could not be read. */
  problems: string[];
  /** The `--library` and `--logs` that it was started with, as a shell takes them. Every command shown needs them. */
  options: string;
  /** Conversations that were found and not read, and why. */
  skipped: string[];
  /** Of all projects, and in `projects` of each. */
  repeats: Repeats & { days: RepeatsDay[]; projects: (Repeats & { project: string })[] };
  lessons: LessonView[];
  skills: SkillView[];
  bench: BenchView;
  failures: { types: FailureHistory['types']; list: FailureView[] };
  /** `total` and `ready` count those that the list leaves out too. Only a job needs the `occurrences`. */
  candidates: {
    needed: { occurrences: number; conversations: number };
    total: number;
    ready: number;
    list: CandidateView[];
  };
  proposals: ProposalView[];
  cost: { limitUsd: number; days: (Spend & { day: string })[]; month: (Spend & { purpose: string })[] };
}

/** Of one project. */
export interface RepeatsDay {
  day: string;
  project: string;
  conversations: number;
  repeats: number;
}

/** A line of a published skill. */
export interface LessonView extends Omit<LessonLine, 'atStart'> {
  project: string | null;
  skill: string;
  /** It is told when one of its errors is printed, whatever its trigger. */
  onError: boolean;
  /** Why it is not told at its trigger. */
  held?: string;
  record: LessonRecord;
}

/** The lines of a unified diff. */
export type Diff = string[];

export interface SkillView {
  name: string;
  description: string;
  status: Status;
  builtIn: boolean;
  /** Such as `pinned`, or `yours` for one that was not written here. */
  notes: string[];
  project: string | null;
  /** Only of those with `author: auto`. */
  createdAt?: number;
  publishedAt?: number;
  uses: number;
  lastUsed?: number;
  /** In each of the latest weeks, oldest first. */
  weeklyUses: number[];
  body: string;
  /** Why a draft waits. */
  waits: string[];
  evidence: EvidenceView[];
  /** Newest first. */
  history: { at: number; kind: string; summary: string; undone: boolean; diff?: Diff }[];
  outcome?: Omit<SkillOutcome, 'flags'>;
  flags: Omit<Flag, 'evidence'>[];
  bench?: Score;
}

export interface EvidenceView extends Pick<Lesson, 'id' | 'kind' | 'title'> {
  occurrences: number;
  conversations: number;
  /** Newest first. */
  latest: { at: number; conversation: string; quote?: string }[];
}

export interface CandidateView extends EvidenceView {
  project: string | null;
  steps: string[];
  /** The next night would write it. */
  ready: boolean;
  isSurveyed: boolean;
  /** How many more sightings or conversations it needs. */
  toGo: number;
  /** Why it is not written, though it has been seen often enough. */
  held?: string;
}

/** `skills` and `failing` are those of the first series. */
export interface BenchView extends Pick<BenchSeriesView, 'skills' | 'failing'> {
  series: BenchSeriesView[];
}

export interface BenchSeriesView extends Pick<BenchHistory, 'runs' | 'skills'> {
  label: string;
  /** `prompt` is the case's last turn, while its file is there. */
  failing: (BenchHistory['failing'][number] & { prompt?: string })[];
}

export interface FailureView
  extends Pick<Failure, 'id' | 'type' | 'skill' | 'summary' | 'happenedAt' | 'state' | 'note' | 'case'> {
  patches: (Pick<Patch, 'at' | 'reason' | 'stoppedBy' | 'problems'> & { diff: Diff })[];
}

export interface ProposalView extends Omit<Proposal, 'file' | 'comparison'> {
  diff: Diff;
}
