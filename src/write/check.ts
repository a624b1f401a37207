import { memoised, unique } from '../common/collections.js';
import { withoutPrivateText } from '../common/redact/redact.js';
import type { History } from '../learn/history.js';
import { type Bindings, nameProblems } from '../learn/profile/bindings.js';
import { withoutTags } from '../library/lesson-tag.js';
import { renderSkillFile } from '../library/skill-file.js';
import type { Context } from '../store/context.js';
import type { Wait } from '../store/skills.js';
import type { GateResult } from '../store/verdicts.js';
import type { Draft } from './draft.js';
import { commandsIn } from './gates/commands.js';
import { hasInvisibleText } from './gates/form.js';
import { groundingCheck } from './gates/grounding.js';
import { groundsOf, originOf } from './gates/grounds.js';
import { privacyProblems, secretProblems } from './gates/privacy.js';
import { risksOf } from './gates/risk.js';
import { runGates } from './gates.js';

/** The gates that need no model, set to one project. */
export interface Checker {
  /** Notes an attempt on the draft, and the reasons for which it must wait. */
  check(draft: Draft): Promise<void>;
  /** The logs say how commands ended, so a skill can do without one whose end they do not show. */
  showsOutcomes: boolean;
  isGrounded(line: string, shownAsWrong: string[]): boolean;
}

const MAX_ADVICE = 600;

/** A command is grounded by the project's whole history, so whatever a request offered as working is accepted. */
export function checkerFor(context: Context, history: History, bindings: Bindings): Checker {
  const grounds = groundsOf(history.episodes);
  const showsOutcomes = grounds.commands.some(({ outcome }) => outcome === 'ok');
  const grounding = memoised(() => groundingCheck(grounds));
  const originsOf = (text: string): string[] =>
    commandsIn(text, grounds).flatMap(({ text: command }) => {
      const origin = originOf(command, grounds);
      // One word alone is in many a line.
      return origin && command.includes(' ') ? `${command} came from: ${origin}` : [];
    });

  const checkLesson = (draft: Draft): void => {
    const { advice, errors, trigger, shownAsWrong, author } = draft.lesson;
    const whole = [advice, ...errors, ...Object.values(trigger).flat()].join('\n');
    const isTaught = author === 'person';
    const found = isTaught ? undefined : grounding(undefined)(advice, [], shownAsWrong);
    const form = [
      ...(advice.length > MAX_ADVICE && !isTaught ? [`The advice is over ${MAX_ADVICE} characters. Shorten it.`] : []),
      ...(hasInvisibleText(whole) && !isTaught ? ['It holds a comment or characters that readers cannot see.'] : []),
    ];
    const gates: GateResult[] = [
      { gate: 'form', problems: form },
      {
        gate: 'privacy',
        problems: isTaught
          ? secretProblems(whole)
          : [...privacyProblems(whole, context.paths.home), ...nameProblems(whole, bindings)],
      },
      ...(found ? [{ gate: 'grounding' as const, problems: found.problems.map(withoutPrivateText) }] : []),
    ];
    draft.attempts.push({ text: withoutPrivateText(advice), gates });
    draft.origins = originsOf(advice);
    draft.lesson = { ...draft.lesson, provenIn: unique(found?.proofs.map(({ conversation }) => conversation) ?? []) };
    draft.waits = found
      ? waitsFor(context, {
          ...found,
          risks: risksOf(advice, grounds, [], shownAsWrong),
          isReviewed: draft.writer === 'claude',
        })
      : [];
  };

  return {
    showsOutcomes,
    isGrounded(line: string, shownAsWrong: string[]): boolean {
      const { problems, unconfirmed } = grounding(undefined)(line, [], shownAsWrong);
      return problems.length === 0 && (unconfirmed.length === 0 || !showsOutcomes);
    },
    async check(draft: Draft): Promise<void> {
      if (!draft.skill) return checkLesson(draft);
      const { name, description, body, shownAsWrong } = draft.skill;
      const text = renderSkillFile({ name, description }, withoutTags(body));
      const report = await runGates(context, { text, project: history.project, grounds, shownAsWrong });
      draft.attempts.push({ text: withoutPrivateText(text), gates: report.gates });
      draft.origins = originsOf(withoutTags(body));
      draft.waits = waitsFor(context, { ...report, isReviewed: draft.writer === 'claude' });
      if (report.sameAs)
        draft.refusal = { outcome: 'duplicate', reason: report.problems.join(' '), skill: report.sameAs };
    },
  };
}

export function waitsFor(
  { settings }: Context,
  found: { risks: string[]; unconfirmed: string[]; isReviewed: boolean },
): Wait[] {
  const waits: Wait[] = found.risks.map((risk) => ({ kind: 'risky', detail: `Risky, as it ${risk}.` }));
  if (found.unconfirmed.length > 0) {
    const commands = found.unconfirmed.map((command) => `\`${command}\``).join(', ');
    waits.push({ kind: 'unconfirmed', detail: `Unconfirmed: the logs do not show how ${commands} ended.` });
  }
  if (!found.isReviewed) waits.push({ kind: 'offline', detail: 'Written offline, so no model has reviewed it.' });
  if (settings.publish === 'ask') waits.push({ kind: 'ask', detail: 'The setting publish is ask.' });
  return waits;
}
