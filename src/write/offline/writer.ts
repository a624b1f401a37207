import { unique } from '../../collections.js';
import type { Context } from '../../context.js';
import { parseSkillFile } from '../../library/skill-file.js';
import type { Episode, Job } from '../../mine/types.js';
import { cut } from '../../text/cut.js';
import type { Brief, Draft, Writer } from '../draft.js';
import { hasInvisibleText, MAX_DESCRIPTION, SECTIONS } from '../gates/form.js';
import { groundingCheck } from '../gates/grounding.js';
import type { Grounds } from '../gates/grounds.js';
import { makeInert } from '../gates/load-time.js';
import { privacyProblems } from '../gates/privacy.js';
import { neverTaught } from '../gates/risk.js';
import { headingOf } from './heading.js';
import { type IsSound, linesOf } from './lines.js';
import { appendTo } from './markdown.js';
import { runsIn } from './runs.js';

const MAX_LINE_LENGTH = 300;
/** Leaves room for the library to name the project. */
const DESCRIPTION_LENGTH = MAX_DESCRIPTION - 80;

/** Builds a skill from the evidence alone. A line that a gate would refuse is left out, and the rest stands. */
export function offlineWriter(context: Context, offered: Job, episodes: Episode[], grounds: Grounds): Writer {
  // A cure is proven by the retry that passed. Other candidates below the threshold need a writer that can judge them.
  const job = { ...offered, candidates: offered.candidates.filter(({ ready, failure }) => ready || failure?.cure) };
  const check = groundingCheck(grounds);
  const isSound: IsSound = (line, section = 'Procedure') =>
    line.length <= MAX_LINE_LENGTH &&
    !hasInvisibleText(line) &&
    privacyProblems(line, context.paths.home).length === 0 &&
    check(`## ${section}\n\n- ${makeInert(line)}`).problems.length === 0 &&
    !neverTaught(line, grounds);

  return {
    candidates: job.candidates,
    async write({ current }: Brief): Promise<Draft> {
      const old = current === undefined ? undefined : parseSkillFile(current);
      const lines = linesOf(job, runsIn(episodes), isSound, Boolean(old));
      const { name, title, description } = headingOf(job, episodes, isSound);
      if (lines.Procedure.length + (old ? lines.Pitfalls.length : 0) === 0) {
        return {
          name,
          description,
          body: '',
          nothingToKeep: 'its logs show no safe step that an agent would not take unaided.',
        };
      }
      let body = old?.body ?? `# ${makeInert(title)}`;
      for (const section of SECTIONS) {
        const fresh = unique(lines[section].map(makeInert)).filter((line) => !body.includes(line));
        body = appendTo(body, section, fresh, section === 'Procedure' && job.kind === 'job' ? 'numbers' : 'bullets');
      }
      return { name, description: old?.description || makeInert(cut(description, DESCRIPTION_LENGTH)), body };
    },
  };
}
