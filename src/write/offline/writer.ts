import { unique } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { cut } from '../../common/text/cut.js';
import type { Candidate, Job } from '../../learn/mine/types.js';
import { makeInert } from '../../library/load-time.js';
import { parseSkillFile } from '../../library/skill-file.js';
import type { Brief, Draft, Writer } from '../draft.js';
import { SECTIONS } from '../gates/form.js';
import { appendTo } from '../markdown.js';
import type { IsSound } from '../soundness.js';
import { DESCRIPTION_LENGTH, triggersOf, withEachLanguage } from '../triggers.js';
import { headingOf } from './heading.js';
import { linesOf } from './lines.js';
import { firstSound, pitfall } from './wordings.js';

/** Builds a skill from the evidence alone. A line that a gate would refuse is left out, and the rest stands. */
export function offlineWriter(offered: Job, episodes: Episode[], isSound: IsSound, nearby: Candidate[]): Writer {
  const job = { ...offered, candidates: offered.candidates.filter(isProven) };
  const triggers = triggersOf(job, episodes, isSound);
  return {
    candidates: job.candidates,
    async write({ current, permit }: Brief): Promise<Draft> {
      const old = current === undefined ? undefined : parseSkillFile(current);
      const lines = linesOf(job, episodes, isSound, old?.body);
      const { name, title, description } = headingOf(job, triggers, lines, isSound);
      if (lines.nothingToKeep) return { name, description, body: '', nothingToKeep: lines.nothingToKeep };
      lines.Pitfalls.push(...nearby.flatMap((one) => firstSound(pitfall(one), isSound, 'Pitfalls')));
      let body = old?.body ?? `# ${makeInert(title)}`;
      for (const section of SECTIONS) {
        const said = withoutFigures(body);
        const permitted = lines[section].flatMap((line) => {
          const form = permit(line);
          return form && (form === line || isSound(form, section)) ? form : [];
        });
        const fresh = unique(permitted.map(makeInert)).filter((line) => !said.includes(withoutFigures(line)));
        body = appendTo(body, section, fresh, section === 'Procedure' && job.kind === 'job' ? 'numbers' : 'bullets');
      }
      const whole = old?.description ? withEachLanguage(old.description, triggers) : undefined;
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

/** A test count that has grown is no news. */
function withoutFigures(text: string): string {
  return text.replace(/ends with a line like .*/g, (ending) => ending.replace(/[\d.]+/g, '0'));
}
