import { counted } from '../../common/text/cut.js';
import type { Survey } from '../../learn/survey/survey.js';
import type { Context } from '../../store/context.js';

const PATTERNS_SHOWN = 8;

/** The lines on a night's survey. */
export function describeSurvey({ dryRun }: Context, survey: Survey | undefined): string[] {
  if (!survey) return [];
  const { episodes, patterns, dropped, waiting, setAside } = survey;
  const read = `The survey ${dryRun ? 'would read' : 'read'} ${counted(episodes, 'episode')}`;
  const unshown = patterns.length - PATTERNS_SHOWN;
  return [
    episodes > 0 && (dryRun ? `${read}.` : `${read}, and saw ${patterns.length > 0 ? 'these:' : 'nothing new.'}`),
    ...patterns.slice(0, PATTERNS_SHOWN).map(({ name, sightings }) => `  ${sightings} × ${name}`),
    unshown > 0 && `  and ${unshown} more`,
    dropped.length > 0 && `${counted(dropped.length, 'citation')} did not pass the checks.`,
    waiting > 0 && `${counted(waiting, 'conversation waits', 'conversations wait')} for the survey of a later night.`,
    setAside &&
      `The survey kept failing on ${counted(setAside.episodes, 'conversation')}, and tries again from ${setAside.until}.`,
  ].filter((line) => typeof line === 'string');
}
