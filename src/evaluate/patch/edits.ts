import { isDeepStrictEqual } from 'node:util';
import { diffWordsWithSpace } from 'diff';
import { sum } from '../../common/collections.js';
import { type Call, HOLE, ranCalls, shownCalls } from '../../common/shell/calls.js';
import { matchCall } from '../../common/shell/match.js';
import { counted, cut, oneLine } from '../../common/text/cut.js';
import type { SkillContent } from '../../store/proposals.js';
import { claimsOf } from '../../write/gates/claims.js';
import type { Grounds } from '../../write/gates/grounds.js';
import { passagesOf } from '../../write/gates/passages.js';
import type { PatchAnswer } from './request.js';

export interface EditRules {
  growth: number;
  /** The failure lies in the choice of skill, which the body has no part in. */
  isDescriptionOnly: boolean;
  grounds: Grounds;
}

const MAX_EDITS = 5;
/** What a patch may take out, and put in, beyond its growth. A rewrite of the same length is no patch. */
const MAX_REWRITTEN = 400;

/** A skill with the edits made, and what keeps them from being a minimal patch. */
export function applyEdits(
  skill: SkillContent,
  edits: PatchAnswer['edits'],
  rules: EditRules,
): { content: SkillContent; problems: string[] } {
  const content = { description: skill.description, body: skill.body };
  if (edits.length > MAX_EDITS) return { content, problems: [`It has more than ${MAX_EDITS} edits.`] };
  const problems: string[] = [];
  for (const { find, replace } of edits) {
    const places = (['description', 'body'] as const).flatMap((part) =>
      find
        ? content[part]
            .split(find)
            .slice(1)
            .map(() => part)
        : [],
    );
    const [part] = places;
    if (part && places.length === 1) content[part] = content[part].split(find).join(replace);
    else
      problems.push(
        `${JSON.stringify(cut(find, 80))} occurs ${counted(places.length, 'time')} in the skill, not once.`,
      );
  }
  content.description = oneLine(content.description);
  return { content, problems: problems.length > 0 ? problems : brokenRules(skill, content, rules) };
}

function brokenRules(
  before: SkillContent,
  after: SkillContent,
  { growth, isDescriptionOnly, grounds }: EditRules,
): string[] {
  const [was, is] = [before, after].map(({ description, body }) => `${description}\n${body.trim()}`) as [
    string,
    string,
  ];
  if (was === is) return ['It changes nothing.'];
  if (is.length - was.length > growth) {
    return [`It adds ${counted(is.length - was.length, 'character')}, over the limit of ${growth}.`];
  }
  // Every word that differs is at least one character, so a diff that gives up has found too many.
  const changes = diffWordsWithSpace(was, is, { maxEditLength: 2 * MAX_REWRITTEN + growth });
  const removed = changes ? sum(changes.map((change) => (change.removed ? change.value.length : 0))) : Infinity;
  if (removed > MAX_REWRITTEN) return [`It cuts or rewrites more than ${MAX_REWRITTEN} characters.`];
  if (isDescriptionOnly && before.body.trim() !== after.body.trim()) {
    return ['It edits the body, but a skill is chosen by its description alone.'];
  }
  return lostCommands(before.body, after.body, grounds).map(
    (command) => `It removes \`${command}\`, which never failed in the evidence.`,
  );
}

/** A command that gains a flag is kept. */
function lostCommands(before: string, after: string, { commands }: Grounds): string[] {
  const programs = new Set(commands.flatMap(({ command }) => ranCalls(command)).map(({ words }) => words[0] ?? ''));
  const callsIn = (markdown: string): Call[] =>
    claimsOf(passagesOf(markdown), { programs, isQuoted: () => false })
      .filter(({ stance }) => stance === 'works')
      .flatMap(({ command }) => shownCalls(command) ?? []);
  const failed = commands.flatMap(({ command, outcome }) => (outcome === 'failed' ? ranCalls(command) : []));
  const accountedFor = [...callsIn(after), ...failed];
  return callsIn(before)
    .filter((call) => !accountedFor.some((other) => isDeepStrictEqual(call, other) || matchCall(call, other)))
    .map(({ words }) => words.join(' ').replaceAll(HOLE, '<…>'));
}
