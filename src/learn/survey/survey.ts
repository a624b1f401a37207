import { tally, uniqueBy } from '../../common/collections.js';
import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { conversationsInScope } from '../../logs/scope.js';
import { NIGHT_MS } from '../../model/budget.js';
import { BudgetSpent, ModelFailure } from '../../model/failure.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { getFact, setFact } from '../../store/facts.js';
import { saveSurvey, type Visit } from '../../store/survey.js';
import { scrubber } from '../../write/sources.js';
import type { Candidate } from '../mine/types.js';
import { type Backlog, backlogOf, type Entry, extentOf, SET_ASIDE_MS, TRIES_ALLOWED } from './backlog.js';
import { checkAnswer, type Dropped } from './citations.js';
import { knownPatterns } from './known.js';
import { type Batch, batchOf } from './request.js';
import { sightingsIn } from './sighting.js';

/** What one night's survey came to. */
export interface Survey {
  /** Episodes that were read; in a dry run, that would be. */
  episodes: number;
  /** With the number of sightings that each gained. */
  patterns: { name: string; sightings: number }[];
  dropped: Dropped[];
  /** Episodes that wait for later nights. */
  waiting: number;
  /** Episodes whose requests failed every time, and the date on which they are tried again. */
  setAside?: { episodes: number; until: string };
}

export interface Surveyed {
  survey?: Survey;
  failure?: ModelFailure;
}

const LAST_ASKED = 'survey-last-asked';

/** At most one request a night, from what the limits have left. `candidates` are those ranked for the model. */
export async function surveyEpisodes(context: Context, candidates: Candidate[], model: Model): Promise<Surveyed> {
  const { db, settings } = context;
  const lastAsked = getFact<number>(db, LAST_ASKED);
  if (!settings.mining.survey || Math.abs(context.now() - (lastAsked ?? Infinity)) < NIGHT_MS) return {};
  const conversations = conversationsInScope(context, { forModel: true });
  const backlog = backlogOf(context, conversations, candidates);
  const { calls, bytes } = model.remaining();
  const known = knownPatterns(sightingsIn(context, conversations), candidates);
  const batch = calls > 0 ? batchOf(backlog, known, bytes, scrubber(context)) : undefined;
  if (!batch) return backlog.due.length + backlog.setAside.length > 0 ? { survey: standing(backlog) } : {};

  // Noted first, so that a run that is killed cannot buy another request.
  setFact(db, LAST_ASKED, context.now());
  try {
    return { survey: { ...standing(backlog, batch.due), ...(await ask(context, batch, model)) } };
  } catch (error) {
    if (error instanceof ModelFailure && !error.stopsRun) {
      const visits = batch.due.map((entry) => visitOf(context, entry, 'failed'));
      saveSurvey(db, visits, []);
      return { survey: standing(backlog, [], visits), failure: error };
    }
    if (!(error instanceof ModelFailure || error instanceof BudgetSpent)) throw error;
    // The fault was not this request's, so a run after the cause is mended may try it.
    setFact(db, LAST_ASKED, lastAsked);
    if (error instanceof ModelFailure) return { survey: standing(backlog), failure: error };
    return { survey: standing(backlog, context.dryRun ? batch.due : []) };
  }
}

async function ask(context: Context, batch: Batch, model: Model): Promise<Pick<Survey, 'patterns' | 'dropped'>> {
  if (!context.dryRun) context.reporter.say(`Surveying ${counted(batch.due.length, 'episode')}`);
  const { kept, dropped } = checkAnswer(await model.ask(batch.request), batch);
  const untrue = dropped.filter(({ isFalse }) => isFalse);
  if (untrue.length > Math.max(2, kept.length)) {
    const message = `Most of the survey's citations were false, so none was kept. In the first, ${untrue[0]?.reason}.`;
    throw new ModelFailure('bad-answer', message);
  }
  const sighted = new Set(kept.map(({ episode }) => episode));
  const miscited = new Set(untrue.map(({ episode }) => batch.episodes.get(episode.toLowerCase())));
  const visits = [...batch.episodes.values()].map((entry) =>
    visitOf(context, entry, miscited.has(entry) && !sighted.has(entry.work.episode.id) ? 'miscited' : 'done'),
  );
  saveSurvey(context.db, visits, kept);
  const counts = new Map(tally(kept.map(({ pattern }) => pattern)));
  const patterns = uniqueBy(kept, ({ pattern }) => pattern)
    .map(({ pattern, name }) => ({ name, sightings: counts.get(pattern) ?? 0 }))
    .sort((a, b) => b.sightings - a.sightings);
  return { patterns, dropped };
}

function visitOf(context: Context, { work: { episode }, visit }: Entry, state: Visit['state']): Visit {
  const tries = visit?.state === state ? visit.tries + 1 : 1;
  const { id, conversation } = episode;
  return { id, conversation, extent: extentOf(episode), state, tries, at: context.now() };
}

/** The backlog once `read` has been read and `failed` has failed. */
function standing({ due, setAside }: Backlog, read: Entry[] = [], failed: Visit[] = []): Survey {
  const givenUp = failed.filter(({ tries }) => tries >= TRIES_ALLOWED);
  const aside = [...setAside, ...givenUp];
  const since = aside.reduce((earliest, { at }) => Math.min(earliest, at), Infinity);
  return {
    episodes: read.length,
    patterns: [],
    dropped: [],
    waiting: due.length - read.length - givenUp.length,
    setAside: aside.length > 0 ? { episodes: aside.length, until: isoDate(since + SET_ASIDE_MS) } : undefined,
  };
}
