import { loadEpisodes } from '../logs/episodes.js';
import { deleteBenchTraces } from '../store/bench.js';
import type { Context } from '../store/context.js';
import { deleteReviews, listFailures } from '../store/failures.js';
import { ownCasesFolder, readCaseFolder, removeCases } from './cases/folder.js';
import { promptMark } from './cases/seed.js';

export interface ForgottenSource {
  conversations: string[];
  /** Every case of this project goes too. */
  project?: string;
  /** Skills that are erased with their failures, after which nothing would tell where those cases came from. */
  skills?: string[];
}

/**
 * Erases the reviews, failures, patches, cases, results and cached answers that came from these conversations.
 * It needs their events, so it runs before those are erased.
 */
export function forgetReviewsAndCases(
  context: Context,
  forgotten: ForgottenSource,
): { failures: number; cases: number } {
  const { db } = context;
  const { conversations, project, skills = [] } = forgotten;
  const ids = new Set(conversations);
  const all = listFailures(db, undefined);
  // A patch rests on every conversation that showed the failure, not only on the one that was reviewed.
  const failures = all.filter((one) => [one, ...one.episodes].some(({ conversation }) => ids.has(conversation)));
  const going = [...failures, ...all.filter(({ skill }) => skill && skills.includes(skill))];
  const written = new Set(going.flatMap((failure) => [failure.case, failure.twin]));
  const marks = new Set(loadEpisodes(context, ids).map(({ request }) => promptMark(request)));
  const isTheirs = (id: string): boolean => written.has(id) || marks.has(id.slice(id.lastIndexOf('-') + 1));
  const cases = readCaseFolder(ownCasesFolder(context))
    .cases.filter((one) => isTheirs(one.id) || (project !== undefined && one.project === project))
    .map(({ id }) => id);

  removeCases(context, cases);
  db.transaction(() => {
    deleteReviews(db, [...conversations, ...failures.map(({ conversation }) => conversation)]);
    deleteBenchTraces(db, cases);
  });
  return { failures: failures.length, cases: cases.length };
}
