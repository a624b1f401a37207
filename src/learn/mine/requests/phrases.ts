import { addTo, commonest, compareText, groupBy, sum, tally, unique, uniqueBy } from '../../../common/collections.js';
import { countConversations, type Found, found, listed } from '../pattern.js';
import type { Occurrence } from '../types.js';
import { typicalCommand } from '../work/typical.js';
import { didWork, isNotable, occurrenceIn } from '../work/work.js';
import { type Asked, type Clause, DONE_BY_SKILL, EVERYDAY_TERMS, isCorrection, VERBS, wordingsOf } from './clauses.js';

/** A clause that no particular work explains, with just enough of its episode to be grouped across projects. */
export interface LooseClause extends Clause {
  occurrence: Occurrence;
  /** What worked afterwards. */
  commands: { key: string; text: string; isNotable: boolean }[];
  hasEdits: boolean;
  /** The skill that it names, or that answered it. */
  isForSkill: boolean;
}

const MAX_TERMS = 7;
const MAX_CORRECTION_TERMS = 5;
const MAX_COMMANDS = 8;
const SHORT_PHRASE = 50;
const MIN_TO_ADOPT = 3;
const MIN_COVERAGE = 0.4;
const ONE_PROJECT_SHARE = 0.8;
const STANDING_SHARE = 0.75;
const ROUTINE_REQUEST =
  /^(?:run|test|build|lint|check|typecheck|start|dev|server|app|測試|测试|テスト|実行|执行|執行|运行)$/;

/** The clauses that may be a request or a correction by their words alone. */
export function looseAmong(clauses: Asked[]): LooseClause[] {
  const isTelling = ({ terms, isCorrective, isRider }: Asked): boolean =>
    terms.length <= MAX_TERMS &&
    (isCorrective || (terms.length > 1 && (isRider || terms.some((term) => VERBS.has(term)))));
  return clauses.filter(isTelling).map(toLoose);
}

/** A correction that is known by its subject alone. */
export function reminderOf(clauses: Asked[]): Found {
  const objections = clauses.filter(({ isCorrective }) => isCorrective).map(({ text }) => text);
  return describe(
    clauses.map((clause) => toLoose({ ...clause, isCorrective: true })),
    objections,
  );
}

function toLoose({ work, ...clause }: Asked): LooseClause {
  const ran = work.actions.filter((action) => action.call && action.role !== 'look' && didWork(action));
  const first = work.actions.find(({ role }) => role !== 'look');
  return {
    ...clause,
    occurrence: occurrenceIn(work, [work.episode.id], { quote: clause.text }),
    commands: uniqueBy(ran, ({ key }) => key)
      .slice(0, MAX_COMMANDS)
      .map((action) => ({ key: action.key, text: typicalCommand([action]), isNotable: isNotable(action) })),
    hasEdits: work.actions.some(({ file }) => file),
    isForSkill: first?.step.kind === 'skill' && didWork(first),
  };
}

/** Groups clauses by a pair of words, or a correction by one, that makes up much of each. The largest group goes first. */
export function repeatedPhrases(clauses: LooseClause[]): Found[] {
  const bySignature = new Map<string, LooseClause[]>();
  for (const clause of clauses) for (const signature of signaturesOf(clause)) addTo(bySignature, signature, clause);
  const ranked = [...bySignature]
    .filter(([, same]) => same.length > 1)
    .map(([signature, same]) => ({
      signature,
      same,
      size: countConversations(same.map(({ occurrence }) => occurrence)),
    }))
    .sort(
      (a, b) => b.size - a.size || b.signature.length - a.signature.length || compareText(a.signature, b.signature),
    );

  const groupOf = new Map<LooseClause, LooseClause[]>();
  const groups: LooseClause[][] = [];
  for (const { same } of ranked) {
    const free = same.filter((clause) => !groupOf.has(clause));
    // Another wording of a group's words joins that group.
    const host =
      2 * free.length <= same.length
        ? commonest(same.flatMap((clause) => (groupOf.has(clause) ? [groupOf.get(clause)] : [])))
        : undefined;
    if (!host && free.length < 2) continue;
    const group = host ?? [];
    if (!host) groups.push(group);
    group.push(...free);
    for (const clause of free) groupOf.set(clause, group);
  }
  adoptStrays(
    groups,
    clauses.filter((clause) => !groupOf.has(clause)),
  );
  return groups.map((group) => describe(group)).filter(({ occurrences }) => occurrences.length > 1);
}

/** A terse request about a group's one subject is that request, with another verb. */
function adoptStrays(groups: LooseClause[][], strays: LooseClause[]): void {
  const bySubject = groupBy(strays, subjectOf);
  for (const group of groups.filter(({ length }) => length >= MIN_TO_ADOPT)) {
    const [[subject, count] = [undefined, 0]] = tally(group.map(subjectOf));
    if (subject === undefined || 2 * count <= group.length) continue;
    group.push(...(bySubject.get(subject) ?? []));
    bySubject.delete(subject);
  }
}

function subjectOf({ terms }: LooseClause): string | undefined {
  const things = terms.filter(isThing);
  return things.length === 1 ? things[0] : undefined;
}

function isThing(term: string): boolean {
  return !VERBS.has(term) && !EVERYDAY_TERMS.has(term);
}

function signaturesOf({ terms, isCorrective, isRider }: LooseClause): string[] {
  const signatures = isCorrective && terms.length <= 2 ? terms.filter(isThing).map((term) => `!${term}`) : [];
  const sorted = terms.toSorted();
  for (const [index, a] of sorted.entries()) {
    for (const b of sorted.slice(index + 1)) {
      if (isCorrective && terms.length <= MAX_CORRECTION_TERMS && (isThing(a) || isThing(b)))
        signatures.push(`!${a} ${b}`);
      if ((isRider || VERBS.has(a) || VERBS.has(b)) && 2 / terms.length >= MIN_COVERAGE) signatures.push(`${a} ${b}`);
    }
  }
  return signatures;
}

function describe(clauses: LooseClause[], clearest: string[] = []): Found {
  const phrases = unique([...wordingsOf(clearest), ...wordingsOf(clauses.map(({ text }) => text))]);
  const [phrase = ''] = phrases;

  const [[project = '', inProject = 0] = []] = tally(clauses.map(({ occurrence }) => occurrence.project));
  const isOneProject = inProject >= ONE_PROJECT_SHARE * clauses.length;
  const isStanding = clauses.filter(({ isRider }) => isRider).length >= STANDING_SHARE * clauses.length;
  const kind = isStanding || isCorrection(clauses) ? 'correction' : 'request';
  // One wording alone may be unclear out of its conversation.
  const said = listed(phrases.slice(0, phrase.length < SHORT_PHRASE ? 2 : 1).map((each) => `"${each}"`));
  const commands = isStanding ? [] : usualCommands(clauses);
  return found({
    kind,
    project: isOneProject ? project || null : null,
    title: `"${phrase}"`,
    steps: [
      `The person says "${phrase}"`,
      ...commands,
      ...phrases.slice(1, 3).map((other) => `Also said as "${other}"`),
    ],
    lesson: kind === 'correction' ? `Keep to this unasked; the person keeps having to say ${said}.` : undefined,
    commands,
    phrases,
    occurrences: clauses
      .map(({ occurrence }) => occurrence)
      .filter((each) => !isOneProject || each.project === project),
    saves: kind === 'correction' ? 5 : 2,
    objection: objectionTo(clauses),
  });
}

function usualCommands(clauses: LooseClause[]): string[] {
  const runs = clauses.flatMap(({ commands }) => commands.map((command, place) => ({ ...command, place })));
  return [...groupBy(runs, ({ key }) => key).values()]
    .filter((same) => same.length >= Math.max(2, (same[0]?.isNotable ? 0.25 : 0.4) * clauses.length))
    .map((same) => ({
      text: commonest(same.map(({ text }) => text).reverse()) ?? '',
      place: sum(same.map(({ place }) => place)) / same.length,
    }))
    .sort((a, b) => a.place - b.place)
    .map(({ text }) => text);
}

function objectionTo(clauses: LooseClause[]): string | undefined {
  const share = (test: (clause: LooseClause) => boolean): number => clauses.filter(test).length / clauses.length;
  if (share(({ isCorrective }) => isCorrective) >= 0.5) return undefined;
  if (share(({ isForSkill }) => isForSkill) >= 0.5) return DONE_BY_SKILL;
  const common = tally(clauses.flatMap(({ terms }) => terms))
    .filter(([, count]) => 2 * count >= clauses.length)
    .map(([term]) => term);
  const things = common.filter((term) => !EVERYDAY_TERMS.has(term) && !ROUTINE_REQUEST.test(term));
  const isJob =
    things.some((term) => !VERBS.has(term)) || (things.length > 0 && common.some((term) => ROUTINE_REQUEST.test(term)));
  if (!isJob) return 'Any agent knows how to do this.';
  return share(({ commands, hasEdits, isRider }) => isRider || hasEdits || commands.length > 0) < 0.5
    ? 'No work follows it that a skill could describe.'
    : undefined;
}
