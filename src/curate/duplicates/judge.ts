import { z } from 'zod';
import { promptFile } from '../../common/files.js';
import { withoutPrivateText } from '../../common/redact/redact.js';
import type { SkillText } from '../../common/similarity/fingerprint.js';
import { oneLine } from '../../common/text/cut.js';
import { anonymised, bindingsFor } from '../../learn/profile/bindings.js';
import { profilePrompt } from '../../learn/profile/prompt.js';
import { withContent } from '../../library/content.js';
import { asData } from '../../model/data.js';
import { BudgetSpent } from '../../model/failure.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { runGates } from '../../write/gates.js';

export interface MergeCandidate extends SkillText {
  /** The whole SKILL.md. */
  text: string;
  project?: string | null;
  uses: number;
}

export interface MergeVerdict {
  reason: string;
  /** Present when the two do one job and the merged skill passed the gates. */
  merged?: { description: string; body: string };
}

const MAX_REVISIONS = 2;
// A merge is written and then reviewed.
const CALLS_PER_ATTEMPT = 2;

const answer = z.object({ reason: z.string().min(1), sameJob: z.boolean(), description: z.string(), body: z.string() });

/** Asks whether two skills do one job and, if so, for the skill that replaces them. Throws when the model cannot say. */
export async function judgePair(
  context: Context,
  model: Model,
  { keep, drop, lookAlikes }: { keep: MergeCandidate; drop: MergeCandidate; lookAlikes: string[] },
): Promise<MergeVerdict> {
  const project = keep.project ?? null;
  const parents = [keep, drop];
  const shown = parents.map(({ text }) => asData('current-skill', withoutPrivateText(text)));
  const bindings = bindingsFor(context, parents);
  const profile = profilePrompt(context, project, bindings);
  let feedback: string[] = [];
  for (let revisions = 0; ; revisions++) {
    if (model.remaining().calls < CALLS_PER_ATTEMPT) {
      throw new BudgetSpent('The limits leave no room for a merge and its review. They wait for a later run.');
    }
    const prompt = [...shown, profile, ...feedback].filter(Boolean).join('\n\n');
    const reply = await model.ask({ purpose: 'merge', system: promptFile('merge'), prompt, schema: answer });
    const reason = oneLine(withoutPrivateText(reply.reason));
    if (!reply.sameJob) return { reason };

    const merged = anonymised({ description: oneLine(reply.description), body: reply.body }, project, bindings);
    const text = withContent(keep.text, merged, project);
    const submission = { text, project, parents, lookAlikes };
    const { passed, problems, risks, hopeless } = await runGates(context, submission, model);
    if (passed) return { reason: [reason, ...risks.map((risk) => `Check this: ${risk}`)].join(' '), merged };
    if (hopeless || revisions === MAX_REVISIONS) {
      context.reporter.say(
        `${keep.name} and ${drop.name} do one job, but no merge of them passed the gates: ${problems[0]}`,
      );
      return { reason };
    }
    feedback = [asData('draft', withoutPrivateText(text)), asData('problems', problems.join('\n'))];
  }
}
