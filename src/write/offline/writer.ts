import { unique } from '../../collections.js';
import type { Context } from '../../context.js';
import { parseSkillFile } from '../../library/skill-file.js';
import type { Episode, Job } from '../../mine/types.js';
import type { Brief, Draft, Writer } from '../draft.js';
import { hasInvisibleText, SECTIONS } from '../gates/form.js';
import { groundingCheck } from '../gates/grounding.js';
import type { Grounds } from '../gates/grounds.js';
import { makeInert } from '../gates/load-time.js';
import { privacyProblems } from '../gates/privacy.js';
import { neverTaught } from '../gates/risk.js';
import { descriptionOf, nameOf, titleOf } from './heading.js';
import { linesOf, type Section } from './lines.js';
import { appendTo, NONE } from './markdown.js';

const MAX_LINES: Record<Section, number> = { Procedure: 12, Pitfalls: 8, Verification: 4 };
const MAX_LINE_LENGTH = 320;

/** Builds a skill from the evidence alone. A line that a gate would refuse is left out, and the rest stands. */
export function offlineWriter(context: Context, job: Job, episodes: Map<string, Episode>, grounds: Grounds): Writer {
  const check = groundingCheck(grounds);
  const isSound = (line: string, section: Section = 'Procedure'): boolean =>
    line.length <= MAX_LINE_LENGTH &&
    !hasInvisibleText(line) &&
    privacyProblems(line, context.paths.home).length === 0 &&
    check(`## ${section}\n\n- ${makeInert(line)}`).problems.length === 0 &&
    !neverTaught(line, grounds);

  return {
    candidates: job.candidates,
    async write({ current }: Brief): Promise<Draft> {
      const lines = linesOf(job, episodes, isSound);
      const old = current === undefined ? undefined : parseSkillFile(current);
      const name = nameOf(job);
      if (lines.Procedure.length === 0) {
        return { name, description: '', body: '', nothingToKeep: 'the logs show no safe step that worked.' };
      }
      const empty = SECTIONS.map((section) => `## ${section}\n\n${NONE}`);
      let body = old?.body ?? [`# ${makeInert(titleOf(job, isSound))}`, ...empty].join('\n\n');
      for (const section of SECTIONS) {
        const fresh = unique(lines[section].map(makeInert)).filter((line) => !body.includes(line));
        const marker = section === 'Procedure' && job.kind === 'job' ? 'numbers' : 'bullets';
        body = appendTo(body, section, fresh.slice(0, MAX_LINES[section]), marker);
      }
      return { name, description: old?.description || makeInert(descriptionOf(job, isSound)), body };
    },
  };
}
