import { z } from 'zod';
import { withoutPrivateText } from '../common/redact/private-text.js';
import { counted, cut, oneLine } from '../common/text/cut.js';
import { promptFile } from '../common/text/prompt-file.js';
import { parseSkillFile } from '../library/skill-file.js';
import { asData } from '../model/data.js';
import { BudgetSpent } from '../model/failure.js';
import { outgoing } from '../model/outgoing.js';
import { NotSent } from '../model/rehearsal.js';
import type { Model, ModelRequest } from '../model/types.js';
import type { Brief, Draft, Writer } from './draft.js';
import type { Evidence } from './evidence.js';
import { PACKAGE_NAME } from './gates/form.js';
import { reviewRequest } from './gates/review.js';
import { withEachLanguage } from './triggers.js';

const answerSchema = z.object({
  name: z.string().describe('kebab-case'),
  description: z.string(),
  body: z.string().describe('Markdown with ## Procedure, ## Pitfalls and ## Verification'),
  quotes: z.array(z.string()).optional().describe("The person's typed words behind each preference, copied exactly"),
  nothingToKeep: z.string().optional().describe('With an empty body: why no skill is needed'),
});

/** The size of a usual draft, which its review has to carry. */
const DRAFT_BYTES = 3000;
/** A draft far over the form gate's limit is not sent back whole. */
const MAX_RETURNED = 10_000;

/** `triggers` are the person's words for the job. */
export function claudeWriter(model: Model, evidence: Evidence, triggers: string[]): Writer {
  return {
    candidates: evidence.candidates,
    evidence: evidence.text,
    async write(brief: Brief): Promise<Draft> {
      const request = draftRequest(evidence.text, brief);
      const review = reviewRequest('(the answer to the request before this one)', evidence.text);
      const revised = 2 * Buffer.byteLength(brief.current ?? '');
      reserve(model, outgoing(request).bytes + outgoing(review).bytes + DRAFT_BYTES + revised);
      try {
        const draft = unwrap(await model.ask(request));
        const body = withInertPackages(draft.body, evidence.text);
        return { ...draft, body, description: withEachLanguage(draft.description, triggers) };
      } catch (error) {
        // A dry run shows the review too.
        if (error instanceof NotSent) await model.ask(review);
        throw error;
      }
    },
  };
}

/** A request is the list below. The profile takes 2 KB at most. */
function draftRequest(evidence: string, { current, profile, last }: Brief): ModelRequest<Draft> {
  const parts = [
    asData('evidence', evidence),
    profile,
    current && asData('current-skill', withoutPrivateText(current)),
    last && asData('draft', cut(last.text, MAX_RETURNED)),
    last && asData('problems', last.problems.map((problem) => `- ${problem}`).join('\n')),
  ];
  const prompt = parts.filter(Boolean).join('\n\n');
  return { purpose: 'draft', system: promptFile('draft'), prompt, schema: answerSchema };
}

/** A draft that cannot be reviewed is money spent for nothing. */
function reserve(model: Model, bytes: number): void {
  const left = model.remaining();
  if (left.calls >= 2 && left.bytes >= bytes) return;
  throw new BudgetSpent(
    left.calls < 2
      ? `A draft and its review take 2 model calls, and the limits leave ${counted(left.calls, 'call')} (limits.calls, limits.dollars, limits.weeklyTokens).`
      : `A draft and its review take ${Math.ceil(bytes / 1000)} KB, and limits.kilobytes leaves ${Math.floor(left.bytes / 1000)}.`,
  );
}

/** Models forget that a bare `@scope/name` reads as a file to upload, which is not worth a revision. */
function withInertPackages(body: string, evidence: string): string {
  return body.replace(PACKAGE_NAME, (name, at: number) =>
    /\s/.test(body[at - 1] ?? ' ') && evidence.includes(name) ? `\\${name}` : name,
  );
}

/** Forgives what is only packaging: a fence around the whole body, or frontmatter, which is ours to write. */
function unwrap(answer: Draft): Draft {
  const unfenced = /^(`{3,})(?:markdown|md)\n([\s\S]*)\n\1$/.exec(answer.body.trim())?.[2] ?? answer.body;
  return {
    ...answer,
    description: oneLine(answer.description).toWellFormed(),
    body: parseSkillFile(unfenced).body.trim().toWellFormed(),
  };
}
