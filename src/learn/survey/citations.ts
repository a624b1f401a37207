import { sharedCount, unique } from '../../common/collections.js';
import type { Lesson, Sighting } from '../../common/lesson.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { digest as hash } from '../../common/text/hash.js';
import { plainWords } from '../../common/text/plain-words.js';
import { sentences } from '../../common/text/sentences.js';
import { isoDate } from '../../common/time.js';
import { mintId } from '../../store/lessons.js';
import type { Preference } from '../../store/profile.js';
import type { Signal } from '../counting/count.js';
import { typedSighting } from '../history.js';
import type { ProjectCount } from '../scan.js';
import { accountsFor, withBacktest, withEvidence } from '../update.js';
import { worded } from '../wording.js';
import type { Digest } from './digest.js';
import type { SurveyAnswer } from './request.js';

/** What an answer comes to once its citations are checked. */
export interface Findings {
  /** New or changed. */
  lessons: Lesson[];
  /** Counted lessons that one of those has taken the place of. */
  superseded: string[];
  preferences: Preference[];
  dropped: { name: string; episode: string; reason: string }[];
}

export interface Known {
  /** The project's lessons. */
  lessons: Lesson[];
  /** Counted, and neither published nor decided on, so the model's lesson may take its id. */
  isOpen(lesson: Lesson): boolean;
  /** The person turned it down, so it may not come back under another name. */
  isRejected(lesson: Lesson): boolean;
  isTaken(id: string): boolean;
  now: number;
}

interface Cited {
  signals: Signal[];
  typed: Sighting[];
}

const MAX_LESSONS = 40;
const SAME_EVIDENCE = 0.8;

export function checkAnswer(
  answer: SurveyAnswer,
  digest: Digest,
  { history, signals }: ProjectCount,
  known: Known,
): Findings {
  const findings: Findings = { lessons: [], superseded: [], preferences: [], dropped: [] };
  const changed = new Map<string, Lesson>();
  const find = (id: string | undefined): Lesson | undefined =>
    changed.get(id ?? '') ?? known.lessons.find((lesson) => lesson.id === id);
  const check = (name: string, cites: string[]): Cited =>
    checkCitations(digest, cites, (episode, reason) => findings.dropped.push({ name, episode, reason }));
  const keep = (lesson: Lesson, cited: Cited): void => {
    const keys = unique([...(lesson.signals ?? []), ...cited.signals.map(({ key }) => key)]);
    changed.set(
      lesson.id,
      withEvidence(history, signals, { ...lesson, signals: keys, evidence: [...lesson.evidence, ...cited.typed] }),
    );
  };

  const ids = new Map<string, string>();
  for (const named of answer.lessons.slice(0, MAX_LESSONS)) {
    const { kind } = named;
    const title = cut(oneLine(named.title), 120);
    const cited = check(title, named.cites);
    const isTyped =
      cited.typed.some(({ quote }) => quote) ||
      cited.signals.some((signal) => signal.kind === 'request' || signal.kind === 'nomination');
    const earlier = find(named.replaces);
    if (earlier?.author === 'person' || cited.signals.length + cited.typed.length === 0) continue;
    if (!earlier && !isTyped && (kind === 'correction' || kind === 'request')) {
      findings.dropped.push({
        name: title,
        episode: named.cites.join(),
        reason: 'it cites nothing that the person typed',
      });
      continue;
    }
    const counted = known.lessons.find(
      (lesson) =>
        known.isOpen(lesson) &&
        !changed.has(lesson.id) &&
        cited.signals.some(({ key }) => lesson.signals?.includes(key)),
    );
    const id =
      earlier?.id ??
      counted?.id ??
      mintId(`${history.identity} ${title}`, (one) => known.isTaken(one) || changed.has(one));
    const foundBy = cited.signals.some((signal) => signal.kind === 'nomination') ? 'nomination' : 'survey';
    const base = { id, project: history.project, author: 'harvested', foundBy, evidence: [] } satisfies Partial<Lesson>;
    // What a request's commands show is its work, not that it was asked for.
    const isAsked = kind === 'request' || kind === 'correction';
    const own = isAsked
      ? cited.signals.filter((signal) => signal.kind === 'request' || signal.kind === 'nomination')
      : cited.signals;
    const revision = earlier && {
      ...earlier,
      foundBy: earlier.foundBy === 'counting' ? foundBy : earlier.foundBy,
      hold: undefined,
    };
    keep(
      {
        ...base,
        ...revision,
        kind,
        title,
        ...worded(history, { errors: earlier?.errors, ...named }),
        job: named.onlyInJob,
        revisedAt: known.now,
      } as Lesson,
      { ...cited, signals: own },
    );
    const made = changed.get(id) as Lesson;
    // The model never saw what version 0.1 wrote under its own words, and may take it for new.
    const isStated = (other: Lesson): boolean =>
      !earlier &&
      !!other.carriedOver &&
      !known.isOpen(other) &&
      (isSameLesson(made, other) ||
        (made.kind === other.kind &&
          !!made.signals?.length &&
          made.signals.every((key) => other.signals?.includes(key))));
    if (known.lessons.some((other) => isStated(other) || (known.isRejected(other) && isSameLesson(made, other))))
      changed.delete(id);
    else ids.set(named.title, id);
  }
  for (const lesson of changed.values()) {
    const job = find(ids.get(lesson.job ?? '') ?? lesson.job);
    lesson.job = job?.kind === 'request' && lesson.kind !== 'request' ? job.id : undefined;
  }
  for (const { lesson: id, cites } of answer.sightings ?? []) {
    const lesson = find(id);
    if (!lesson) continue;
    const cited = check(lesson.title, cites);
    const isAsked = lesson.kind === 'request' || lesson.kind === 'correction';
    keep(lesson, isAsked ? { ...cited, signals: [] } : cited);
  }
  for (const { lesson: id, why, cites } of answer.contradicted ?? []) {
    const lesson = find(id);
    const cited = lesson && check(lesson.title, cites);
    if (!lesson || lesson.author === 'person' || !cited || cited.signals.length + cited.typed.length === 0) continue;
    changed.set(id, {
      ...lesson,
      hold: { kind: 'contradicted', reason: `Later evidence goes against it: ${cut(oneLine(why), 200)}` },
    });
  }

  const named = [...changed.values()];
  for (const lesson of known.lessons.filter((one) => known.isOpen(one) && !changed.has(one.id))) {
    const signal = signals.find(({ key }) => lesson.signals?.includes(key));
    if (signal && named.some((one) => accountsFor(one, signal))) findings.superseded.push(lesson.id);
    else if (signal && [...digest.signals.values()].includes(signal)) {
      changed.set(lesson.id, {
        ...lesson,
        hold: { kind: 'passed-over', reason: 'The model read its evidence, and saw no lesson in it.' },
      });
    }
  }
  findings.lessons = [...changed.values()].map((lesson) => withBacktest(history, lesson));
  findings.preferences = (answer.preferences ?? []).flatMap(({ section, text, cite, replaces }) =>
    check(text, [cite]).typed.flatMap(({ conversation, episode, at, quote }) => {
      // What the person likes in one project is no other project's business.
      const project = section === 'likes' || section === 'dislikes' ? (history.project ?? undefined) : undefined;
      const entry = {
        section,
        text: cut(oneLine(text), 200),
        project,
        source: 'conversation' as const,
        confirmed: isoDate(at),
      };
      return quote
        ? [
            {
              key: hash(`${episode} ${section} ${quote}`),
              replaces,
              ...entry,
              evidence: [{ at: isoDate(at), conversation, quote }],
            },
          ]
        : [];
    }),
  );
  return findings;
}

/** One prompt can hold two rules, and one call two errors, so most of the evidence must agree, and the sort of lesson. */
function isSameLesson(one: Lesson, other: Lesson): boolean {
  const [own, theirs] = [one, other].map(({ evidence }) => new Set(evidence.map(({ events }) => events[0]))) as [
    Set<unknown>,
    Set<unknown>,
  ];
  return one.kind === other.kind && theirs.size > 0 && sharedCount(own, theirs) >= SAME_EVIDENCE * theirs.size;
}

/** A citation is a reference in the digest. That of a prompt comes with words which the person must have typed there. */
function checkCitations(digest: Digest, cites: string[], drop: (reference: string, reason: string) => void): Cited {
  const cited: Cited = { signals: [], typed: [] };
  for (const cite of cites) {
    const [, reference = cite, words = ''] = /^\s*([a-z]\d+)(.*)$/is.exec(cite) ?? [];
    const [signal, episodes = []] = [digest.signals.get(reference), digest.prompts.get(reference)];
    const text = episodes[0]?.request || episodes[0]?.topic;
    const pieces = words
      .split(/…|\.{3}/)
      .map(plainWords)
      .filter(Boolean);
    const has = (said: string): boolean => pieces.every((piece) => plainWords(said).includes(piece));
    if (signal) cited.signals.push(signal);
    else if (!text) drop(reference, 'it is not in the request');
    else if (pieces.length === 0 || !has(text)) drop(reference, 'the person did not type those words there');
    else {
      // The whole sentence is kept, so that "force push" stays "never force push".
      const quote = episodes[0]?.request && cut(oneLine(sentences(text).find(has) ?? text), 240);
      cited.typed.push(...episodes.map((episode) => typedSighting(episode, quote || undefined)));
    }
  }
  return cited;
}
