import { groupBy, unique } from '../../../common/collections.js';
import { withoutPrivateText } from '../../../common/redact/redact.js';
import { wordsOf } from '../../../common/similarity/terms.js';
import { cut, oneLine } from '../../../common/text/cut.js';
import { digest } from '../../../common/text/hash.js';
import { wordSet } from '../../../common/text/plain-words.js';
import { isoDate } from '../../../common/time.js';
import type { Context } from '../../../store/context.js';
import { listLessons } from '../../../store/lessons.js';
import type { Preference } from '../../../store/profile.js';
import { listProposals } from '../../../store/proposals.js';
import type { SkillRecord } from '../../../store/skills.js';
import { termSet } from '../sentences.js';
import type { Taste } from './edit-entries.js';

const MAX_REASON = 160;
const REJECTIONS_OF_A_TOPIC = 2;
const REJECTIONS_OF_A_KIND = 3;
/** Of all skills of a kind, the share that must have been rejected. */
const SHARE_OF_A_KIND = 0.75;
const NO_TOPIC = wordSet(`add build change check chain create delete do done file files fix lessons make mark new open
  remove run set setup start update verify write`);
const TOO_LONG = /\btoo (?:long|verbose|wordy|detailed|much (?:text|detail))\b|太長|太长|囉嗦|啰嗦/i;
const TOO_SHORT = /\btoo (?:short|terse|brief)\b|太短/i;

/** What the rejections that stand today teach. One that was undone teaches nothing. */
export function learnedFromRejections(context: Context, records: SkillRecord[]): Preference[] {
  const { db, paths } = context;
  const observe = (taste: Taste, rejected: string, at: number, reason?: string): Preference => ({
    ...taste,
    key: digest(JSON.stringify([paths.library, rejected, at, taste])),
    source: 'rejection',
    confirmed: isoDate(at),
    evidence: [{ at: isoDate(at), rejected, ...(reason && { quote: reason }) }],
  });
  const tidy = (reason = ''): string => cut(oneLine(withoutPrivateText(reason)), MAX_REASON);

  const ofSkills = records.flatMap(({ name, rejected }) => {
    const reason = tidy(rejected?.reason);
    if (!rejected || !reason) return [];
    const taste = lengthIn(reason) ?? { section: 'dislikes', text: `skills rejected as: ${reason}` };
    return observe(taste, name, rejected.at, reason);
  });
  // Why two skills should not be merged says nothing of other skills, unless it is their length.
  const ofProposals = listProposals(db, paths.library).flatMap(({ id, at, state, remark }) => {
    const taste = state === 'rejected' && lengthIn(tidy(remark));
    return taste ? observe(taste, id, at, tidy(remark)) : [];
  });
  const ofKinds = keepBeingRejected(context, records).flatMap(([text, alike]) =>
    alike.flatMap(({ name, rejected }) => (rejected ? observe({ section: 'dislikes', text }, name, rejected.at) : [])),
  );
  return [...ofSkills, ...ofProposals, ...ofKinds];
}

function lengthIn(reason: string): Taste | undefined {
  const text = TOO_LONG.test(reason) ? 'short' : TOO_SHORT.test(reason) && 'detailed';
  return text ? { section: 'length', text } : undefined;
}

/** Each kind or topic that the person turns down, worded as `ranking.ts` reads it, with its skills. */
function keepBeingRejected({ db }: Context, records: SkillRecord[]): [string, SkillRecord[]][] {
  const decided = records.filter(({ rejected, publishedAt, kind }) => kind === 'job' && (rejected || publishedAt));
  if (decided.filter(({ rejected }) => rejected).length < REJECTIONS_OF_A_TOPIC) return [];
  const kindOf = new Map(listLessons(db).map(({ id, kind }) => [id, kind]));
  const kinds = [...groupBy(decided, ({ job = '' }) => kindOf.get(job))].filter(([kind, alike]) => {
    const rejections = alike.filter(({ rejected }) => rejected).length;
    return kind && rejections >= REJECTIONS_OF_A_KIND && rejections >= SHARE_OF_A_KIND * alike.length;
  });
  const topicsOf = ({ name, project }: SkillRecord): string[] =>
    wordsOf(name).filter(
      (word) =>
        /^\D./.test(word) && !NO_TOPIC.has(word) && !wordsOf(project ?? '').includes(word) && termSet(word).size > 0,
    );
  const topics = unique(decided.flatMap(topicsOf))
    .map((topic) => [topic, decided.filter((record) => topicsOf(record).includes(topic))] as const)
    .filter(([, alike]) => alike.length >= REJECTIONS_OF_A_TOPIC && alike.every(({ rejected }) => rejected));
  return [
    ...kinds.map(([kind, alike]): [string, SkillRecord[]] => [`${kind} skills`, alike]),
    ...topics.map(([topic, alike]): [string, SkillRecord[]] => [`skills about ${topic}`, alike]),
  ];
}
