import { unique } from '../../collections.js';
import type { Context } from '../../context.js';
import { parseSkillFile } from '../../library/skill-file.js';
import { listed } from '../../mine/pattern.js';
import type { Candidate, Episode, Job } from '../../mine/types.js';
import { wordsOf, writingSystemOf } from '../../similarity/terms.js';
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
import { appendTo } from '../markdown.js';

const MAX_LINE_LENGTH = 300;
/** Leaves room for the library to name the project. */
const DESCRIPTION_LENGTH = MAX_DESCRIPTION - 80;

/** Builds a skill from the evidence alone. A line that a gate would refuse is left out, and the rest stands. */
export function offlineWriter(context: Context, offered: Job, episodes: Episode[], grounds: Grounds): Writer {
  const job = { ...offered, candidates: offered.candidates.filter(isProven) };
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
      const lines = linesOf(job, episodes, isSound, old?.body);
      const { name, title, description, triggers } = headingOf(job, episodes, lines, isSound);
      if (lines.nothingToKeep) return { name, description, body: '', nothingToKeep: lines.nothingToKeep };
      let body = old?.body ?? `# ${makeInert(title)}`;
      for (const section of SECTIONS) {
        const said = withoutFigures(body);
        const fresh = unique(lines[section].map(makeInert)).filter((line) => !said.includes(withoutFigures(line)));
        body = appendTo(body, section, fresh, section === 'Procedure' && job.kind === 'job' ? 'numbers' : 'bullets');
      }
      const whole = old?.description ? withNewLanguages(old.description, triggers) : undefined;
      return { name, description: whole ?? makeInert(cut(description, DESCRIPTION_LENGTH)), body };
    },
  };
}

/**
 * Below the threshold, only what counting itself proves: a cure, by the retry that passed, and files that change
 * together. The rest needs a writer that can judge it.
 */
function isProven({ ready, failure, kind, files }: Candidate): boolean {
  return ready || Boolean(failure?.cure) || (kind === 'workflow' && files.length > 0);
}

/** A description may be the person's own by now, so a revision adds only their words in a writing system that it lacks. */
function withNewLanguages(description: string, triggers: string[]): string {
  const systems = new Set(wordsOf(description).map(writingSystemOf));
  const fresh = triggers.filter((trigger) => !systems.has(writingSystemOf(trigger)));
  const longer = `${description} Also when the person says ${makeInert(listed(fresh, 'or'))}.`;
  return fresh.length > 0 && longer.length <= DESCRIPTION_LENGTH ? longer : description;
}

/** A test count that has grown is no news. */
function withoutFigures(text: string): string {
  return text.replace(/ends with a line like .*/g, (ending) => ending.replace(/[\d.]+/g, '0'));
}
