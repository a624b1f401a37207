import { groupBy, unique } from '../../../common/collections.js';
import { code, countConversations, type Found, found } from '../pattern.js';
import type { Occurrence } from '../types.js';
import { procedureOf } from '../work/procedure.js';
import { type Action, didWork, occurrenceIn, type Work } from '../work/work.js';

const UNKNOWN_SKILL = /Unknown skill: [\w:-]+/;
const TEXT_NOT_FOUND = 'String to replace not found';
// Every agent misses now and then. It is a trait of the project only when it happens this often.
const MIN_SHARE_OF_CONVERSATIONS = { withCause: 0.15, without: 0.3 };

/** Failures of the agent's own tools that say something about the project. */
export function toolPitfalls(works: Work[]): Found[] {
  const failed = works.flatMap(({ actions }) => actions).filter((action) => !action.call && !didWork(action));
  const missingSkills = groupBy(
    failed.filter(({ step }) => UNKNOWN_SKILL.test(step.output ?? '')),
    ({ key }) => key,
  );
  const missedEdits = failed.filter(({ step }) => step.output?.startsWith(TEXT_NOT_FOUND));
  return [
    ...[...missingSkills.values()].map((calls) => missingSkill(calls, works)),
    ...(missedEdits.length > 1 ? [mismatchedEdits(missedEdits, works)] : []),
  ];
}

function missingSkill(calls: Action[], works: Work[]): Found {
  const { key, step } = calls.at(-1) as Action;
  const name = key.replace('skill ', '');
  const error = UNKNOWN_SKILL.exec(step.output ?? '')?.[0] ?? '';
  const { commands } = procedureOf(calls);
  const exists = works.some(({ actions }) =>
    actions.some((other) => other.key === key && other.role !== 'look' && didWork(other) && other.step.at > step.at),
  );
  return found({
    kind: 'pitfall',
    title: `The agent calls a ${code(name)} skill that does not exist ("${error}")`,
    steps: [`Skill ${name}`, `Fails: ${error}`, ...commands],
    lesson: `There is no ${code(name)} skill to call: do the job directly${commands.length > 0 ? `, with ${commands.map(code).join(', then ')}` : ''}.`,
    commands,
    phrases: unique(
      calls.map(({ work }) => work.episode.request).filter((request) => request && request.length < 60),
    ).slice(0, 3),
    failure: { tool: 'skill', error, needle: error },
    wantedName: name.slice(name.lastIndexOf(':') + 1),
    occurrences: calls.map((call) => occurrenceIn(call.work, [call.step.id], { stepsToCure: 1 })),
    saves: 2,
    objection: exists ? 'That skill exists now.' : undefined,
  });
}

function mismatchedEdits(edits: Action[], works: Work[]): Found {
  const occurrences = edits.map((edit): Occurrence => {
    const retry = edit.work.actions.slice(edit.index).find((later) => later.key === edit.key && didWork(later));
    const stepsToCure = retry && retry.index - edit.index + (retry.step.searches ?? 0);
    return occurrenceIn(edit.work, [edit.step.id, ...(retry ? [retry.step.id] : [])], { stepsToCure });
  });
  const isTabs = edits.filter(({ step }) => step.output?.includes('tab-indented')).length * 2 > edits.length;
  const editing = works.filter(({ actions }) => actions.some(({ file }) => file));
  const share = countConversations(occurrences) / new Set(editing.map(({ episode }) => episode.conversation)).size;
  const advice = `read the exact lines again, copy their ${isTabs ? 'tabs' : 'white space'} and keep the text to replace short`;
  return found({
    kind: 'pitfall',
    title: `Edits fail with "${TEXT_NOT_FOUND}"${isTabs ? ' in tab-indented files' : ''}`,
    steps: [`Edit fails: ${TEXT_NOT_FOUND} in file.`, `Before an edit, ${advice}`],
    lesson: `${isTabs ? 'Files are indented with tabs. ' : ''}So that an edit does not fail with "${TEXT_NOT_FOUND}", ${advice}.`,
    failure: { tool: 'edit', error: `${TEXT_NOT_FOUND} in file.`, needle: TEXT_NOT_FOUND },
    occurrences,
    saves: 2.5,
    objection:
      share < MIN_SHARE_OF_CONVERSATIONS[isTabs ? 'withCause' : 'without']
        ? 'Edits miss about this often in any project.'
        : undefined,
  });
}
