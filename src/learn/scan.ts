import { existsSync, readdirSync } from 'node:fs';
import { groupBy } from '../common/collections.js';
import { digest } from '../common/text/hash.js';
import { type ReadSummary, readLogs } from '../logs/ingest.js';
import { episodesIn } from '../logs/load-episodes.js';
import { conversationsInScope, type Scoped, type ScopeOptions } from '../logs/scope.js';
import * as store from '../store/candidates.js';
import type { Context } from '../store/context.js';
import { getFact, setFact } from '../store/facts.js';
import { sightingsVersion } from '../store/survey.js';
import { standingInstructions } from './instructions.js';
import { jobAround, jobsOf } from './mine/jobs.js';
import type { ProjectFindings } from './mine/mine.js';
import { judge } from './mine/readiness.js';
import type { Candidate, Job, Pattern } from './mine/types.js';
import { learnIfPossible } from './profile/learn/learn.js';
import { steered } from './profile/ranking.js';

export interface Ranking {
  /** How many were counted. */
  conversations: number;
  /** The ready ones first, each group best first. */
  candidates: Candidate[];
  jobs: Job[];
}

type Identified = Pattern & { id: string };

/** Raise it with any change to what `src/mine/` finds, so that nothing cached by an older miner is used. */
const MINER_VERSION = 1;
const LAST_RANKED = 'mining-last-ranked';

/** Reads what is new, and ranks all candidates. */
export async function scanLogs(context: Context, options: ScopeOptions = {}): Promise<Ranking & { read: ReadSummary }> {
  const read = await readLogs(context);
  await learnIfPossible(context, { rejectionsOnly: true });
  return { read, ...(await rankCandidates(context, options)) };
}

/** From what is stored; only projects whose episodes have changed are counted again. */
export async function rankCandidates(context: Context, options: ScopeOptions = {}): Promise<Ranking> {
  const { db, logs, asOf } = context;
  const conversations = conversationsInScope(context, options);
  const ownSkills = ownSkillNames(context);
  const projects = [...groupBy(conversations, ({ project }) => project)].map(([name, own]) => {
    const states = own.map(({ id, revision, endedAt }) => [
      id,
      revision,
      asOf !== undefined && endedAt > asOf ? asOf : 0,
    ]);
    return { name, conversations: own, fingerprint: digest(JSON.stringify([MINER_VERSION, name, ownSkills, states])) };
  });
  const scope = digest(JSON.stringify(logs?.toSorted() ?? []));
  const fingerprint = digest(
    JSON.stringify([scope, sightingsVersion(db), projects.map((project) => project.fingerprint)]),
  );
  const patterns =
    getFact(db, LAST_RANKED) === fingerprint
      ? store.rankedCandidates<Identified>(db, scope)
      : await mineAgain(context, projects, new Set(ownSkills), scope, fingerprint);
  const candidates = await judgeAll(context, patterns);
  return { conversations: conversations.length, candidates, jobs: jobsOf(candidates) };
}

/** As it was last counted, in whichever logs. */
export async function storedCandidate(context: Context, id: string): Promise<Candidate | undefined> {
  const pattern = store.candidateById<Identified>(context.db, id);
  return pattern && (await judgeAll(context, [pattern]))[0];
}

/** The job that a candidate is in, or else one made around it. */
export async function jobFor(context: Context, candidate: Candidate): Promise<Job> {
  const others = await judgeAll(context, store.candidatesBeside<Identified>(context.db, candidate.id));
  const job = jobsOf(others).find(({ candidates }) => candidates.some(({ id }) => id === candidate.id));
  return job ?? jobAround(candidate, others);
}

async function mineAgain(
  context: Context,
  projects: { name: string; conversations: Scoped[]; fingerprint: string }[],
  ownSkills: Set<string>,
  scope: string,
  fingerprint: string,
): Promise<Identified[]> {
  const { db, reporter } = context;
  const [{ mineProject, combineProjects }, { inheritIds }, { withSurveyed }] = await Promise.all([
    import('./mine/mine.js'),
    import('./mine/identity.js'),
    import('./survey/findings.js'),
  ]);
  const findings = projects.map((project) => {
    const cached = store.cachedFindings<ProjectFindings>(db, project.fingerprint);
    if (cached) return cached;
    reporter.progress(`Counting what repeats in ${project.name}`);
    const fresh = mineProject(project.name, episodesIn(context, project.conversations), ownSkills);
    store.cacheFindings(db, project.fingerprint, project.name, fresh);
    return fresh;
  });
  const conversations = projects.flatMap((project) => project.conversations);
  const patterns = withSurveyed(context, combineProjects(findings), conversations);
  return db.transaction(() => {
    const earlier = store.allCandidates<Identified>(db);
    const ranked = inheritIds(patterns, earlier);
    // One that was frequent enough for a skill keeps its id in reserve.
    const dropped = earlier.filter(({ occurrences }) => occurrences.length <= context.settings.mining.occurrences);
    store.saveRanking(
      db,
      scope,
      ranked,
      dropped.map(({ id }) => id),
    );
    setFact(db, LAST_RANKED, fingerprint);
    return ranked;
  });
}

async function judgeAll(context: Context, patterns: Identified[]): Promise<Candidate[]> {
  const instructions = await standingInstructions(context);
  const candidates = patterns.map((pattern) => judge(pattern, context.settings.mining, instructions));
  const standing = ({ ready, objection }: Candidate): number => (ready ? 0 : objection ? 2 : 1);
  return steered(context, candidates).sort((a, b) => standing(a) - standing(b));
}

export function ownSkillNames({ paths }: Context): string[] {
  return existsSync(paths.library)
    ? readdirSync(paths.library)
        .filter((name) => !name.startsWith('.'))
        .sort()
    : [];
}
