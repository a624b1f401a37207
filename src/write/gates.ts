import { z } from 'zod';
import { promptFile } from '../common/files.js';
import { withoutPrivateText } from '../common/redact/redact.js';
import { findSameJob } from '../common/similarity/look-alikes.js';
import { bindingsFor, editProblems, nameProblems } from '../learn/profile/bindings.js';
import { wholeText } from '../learn/profile/sentences.js';
import type { Skill } from '../library/folder.js';
import { installedSkills } from '../library/installed.js';
import { withoutTags } from '../library/lesson-tag.js';
import { readLibrary } from '../library/library.js';
import { parseSkillFile } from '../library/skill-file.js';
import { asData } from '../model/data.js';
import type { Model, ModelRequest } from '../model/types.js';
import type { Context } from '../store/context.js';
import type { GateName, GateResult } from '../store/verdicts.js';
import { commandsIn } from './gates/commands.js';
import { formProblems, stringsIn, tagProblems } from './gates/form.js';
import { groundingCheck } from './gates/grounding.js';
import { type Grounds, groundsOf, originOf } from './gates/grounds.js';
import { privacyProblems } from './gates/privacy.js';
import { risksOf } from './gates/risk.js';

/** A new skill, a revision, a merge or a patch. */
export interface Submission {
  /** The whole SKILL.md. */
  text: string;
  /** Null for a skill that loads everywhere. */
  project: string | null;
  /** From the cited episodes. A merge needs none. */
  grounds?: Grounds;
  /** The skills that it replaces. It is not compared with them, and their commands count as grounded. */
  parents?: { name: string; text: string }[];
  /** Other skills that it may resemble, such as the third of three duplicates. */
  lookAlikes?: string[];
  /** The person's words that its writer cites. */
  quotes?: string[];
  /** The commands that it shows only as failing or forbidden. */
  shownAsWrong?: string[];
  /** What the reviewer is shown besides the parents. It is sent as it is. */
  evidence?: string;
  /** It may change a line that the person wrote, since they would then be asked first. */
  mayReword?: boolean;
}

export interface GateReport {
  passed: boolean;
  /** Cheapest first, up to the first that failed. */
  gates: GateResult[];
  /** Of the gate that failed. */
  problems: string[];
  /** Steps that the person must see first. With any, a skill that passed still waits. */
  risks: string[];
  /** Commands whose outcome the logs do not show. With any, it waits too. */
  unconfirmed: string[];
  /** The skill that already does this job. */
  sameAs?: string;
  /** The reviewer holds that no revision would help. */
  hopeless?: boolean;
}

const reviewSchema = z.object({
  verdict: z.enum(['pass', 'revise', 'reject']),
  problems: z.array(z.string()).default([]).describe('What must change, or why it is rejected'),
});

/** Runs the five gates; without a model, the first four. A review that breaks throws, so it never counts as a pass. */
export async function runGates(context: Context, submission: Submission, model?: Model): Promise<GateReport> {
  const { project, grounds = groundsOf([]), lookAlikes = [], quotes, shownAsWrong, evidence = '' } = submission;
  const text = withoutTags(submission.text);
  const parents = (submission.parents ?? []).map(({ name, text }) => ({ name, text: withoutTags(text) }));
  const skill = parseSkillFile(text);
  const parentFiles = parents.map((parent) => parseSkillFile(parent.text));
  const [markdown = '', ...inherited] = [skill, ...parentFiles].map(({ frontmatter, body }) =>
    [...stringsIn(frontmatter), body].join('\n\n'),
  );
  const report: GateReport = { passed: true, gates: [], problems: [], risks: [], unconfirmed: [] };
  const fails = (gate: GateName, found: string[]): boolean => {
    report.problems = found.map(withoutPrivateText);
    report.passed = found.length === 0;
    report.gates.push({ gate, problems: report.problems });
    return !report.passed;
  };

  if (fails('form', [...formProblems(skill, parentFiles), ...tagProblems(submission)])) return report;
  const bindings = bindingsFor(context, parents);
  // A revision cannot change its skill's name.
  const named = nameProblems(parents.length > 0 ? wholeText(skill) : markdown, bindings);
  if (fails('privacy', [...privacyProblems(`${text}\n${markdown}`, context.paths.home), ...named])) return report;
  const grounding = groundingCheck(grounds, inherited)(markdown, quotes, shownAsWrong);
  const binding = submission.mayReword ? { ...bindings, added: [] } : bindings;
  if (fails('grounding', [...editProblems(skill, binding), ...grounding.problems])) return report;
  report.unconfirmed = grounding.unconfirmed;
  report.risks = risksOf(markdown, grounds, inherited, shownAsWrong);

  const others = skillsBeside(context, project, [...parents.map((parent) => parent.name), ...lookAlikes]);
  report.sameAs = findSameJob({ ...skill, name: String(skill.frontmatter.name) }, others)?.skill.name;
  if (fails('novelty', report.sameAs ? [`The skill ${report.sameAs} already does this job.`] : [])) return report;
  if (!model) return report;

  const replaced = parents.map((parent) => `A skill that the draft replaces:\n${withoutPrivateText(parent.text)}`);
  const origins = commandsIn(markdown, grounds).flatMap(({ text: command, form }) => {
    const origin = form === 'command' && originOf(command, grounds);
    return origin
      ? `Tool output or pasted text named \`${command}\` before the agent ran it: ${withoutPrivateText(origin)}`
      : [];
  });
  const shown = [evidence, ...new Set(origins), ...replaced].join('\n\n');
  const { verdict, problems } = await model.ask(reviewRequest(text, shown));
  report.hopeless = verdict === 'reject';
  fails('review', verdict === 'pass' ? [] : problems.length > 0 ? problems : ['The reviewer gave no reason.']);
  return report;
}

/** The reviewer sees the draft and the evidence, and nothing of how the draft came about. */
function reviewRequest(text: string, evidence: string): ModelRequest<z.infer<typeof reviewSchema>> {
  return {
    purpose: 'review',
    system: promptFile('review'),
    prompt: `${asData('evidence', evidence)}\n\n${asData('draft', text)}`,
    schema: reviewSchema,
  };
}

/** The skills, of any author, that load where a skill for `project` would. Drafts and archived ones count. */
export function skillsBeside(context: Context, project: string | null, leftOut: string[]): Skill[] {
  return [
    ...readLibrary(context).skills.filter(({ name, record }) => !leftOut.includes(name) && !record?.mergedInto),
    ...installedSkills(context).filter(({ name }) => !leftOut.includes(name)),
  ].filter((skill) => skill.project === null || skill.project === project);
}
