import { isDeepStrictEqual } from 'node:util';
import { diffArrays, diffWordsWithSpace } from 'diff';
import { sum } from '../../common/collections.js';
import { type Call, HOLE, ranCalls, shownCalls } from '../../common/shell/calls.js';
import { matchCall } from '../../common/shell/match.js';
import { counted, cut, oneLine } from '../../common/text/cut.js';
import { withoutTags } from '../../library/lesson-tag.js';
import type { SkillContent } from '../../store/proposals.js';
import { commandsIn } from '../../write/gates/commands.js';
import type { Grounds } from '../../write/gates/grounds.js';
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
    const [inDescription = 0, inBody = 0] = [content.description, withoutTags(content.body)].map((text) =>
      find ? text.split(find).length - 1 : 0,
    );
    const quoted = JSON.stringify(cut(find, 80));
    if (inDescription + inBody !== 1) {
      problems.push(`${quoted} occurs ${counted(inDescription + inBody, 'time')} in the skill, not once.`);
    } else if (inDescription === 1) {
      content.description = content.description.split(find).join(replace);
    } else {
      const body = withEdit(content.body, find, replace);
      if (body === undefined)
        problems.push(`The edit of ${quoted} takes out a lesson's line. Reword the line instead.`);
      content.body = body ?? content.body;
    }
  }
  content.description = oneLine(content.description);
  return { content, problems: problems.length > 0 ? problems : brokenRules(untagged(skill), untagged(content), rules) };
}

/** The writer sees no tags. Each goes back on its line, or on the changed line in its place; nothing if there is none. */
function withEdit(body: string, find: string, replace: string): string | undefined {
  const tagged = body.split('\n');
  const [before, after] = [withoutTags(body), withoutTags(body).split(find).join(withoutTags(replace))];
  const changes = diffArrays(before.split('\n'), after.split('\n'));
  const lines: string[] = [];
  let replaced: string[] = [];
  for (const { added, removed, value } of changes) {
    if (removed) replaced.push(...tagged.splice(0, value.length));
    else if (!added) lines.push(...tagged.splice(0, value.length));
    else {
      // Where lines are both cut and changed, which is which cannot be told.
      if (value.length < replaced.length && replaced.some(tagOf)) return undefined;
      lines.push(...value.map((line, index) => line.replace(/\r?$/, (end) => tagOf(replaced[index] ?? '') + end)));
      replaced = [];
    }
  }
  return replaced.some(tagOf) ? undefined : lines.join('\n');
}

function tagOf(line: string): string {
  return / ?<!--\s*lesson\s.*?-->/i.exec(line)?.[0] ?? '';
}

function untagged({ description, body }: SkillContent): SkillContent {
  return { description, body: withoutTags(body) };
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
function lostCommands(before: string, after: string, grounds: Grounds): string[] {
  const { commands } = grounds;
  const callsIn = (markdown: string): Call[] =>
    commandsIn(markdown, grounds).flatMap(({ text, form }) => (form === 'command' && shownCalls(text)) || []);
  const failed = commands.flatMap(({ command, outcome }) => (outcome === 'failed' ? ranCalls(command) : []));
  const accountedFor = [...callsIn(after), ...failed];
  return callsIn(before)
    .filter((call) => !accountedFor.some((other) => isDeepStrictEqual(call, other) || matchCall(call, other)))
    .map(({ words }) => words.join(' ').replaceAll(HOLE, '<…>'));
}
