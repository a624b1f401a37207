import { counted } from '../../common/text/cut.js';
import type { Survey } from '../../learn/survey/survey.js';
import { draftCandidate } from '../../runs/night/draft-candidate.js';
import { type Night, runNight } from '../../runs/night/night.js';
import type { Context } from '../../store/context.js';
import { recordingRun } from '../../store/schedule.js';
import type { WriterName } from '../../store/verdicts.js';
import type { Input, Report } from '../action.js';
import { describePatching } from '../evaluate/failures.js';
import { reportOf } from './results.js';
import { describeFruitlessRead, describeRead, nothingFound } from './scan.js';

const PATTERNS_SHOWN = 8;

export async function now(context: Context, { options }: Input<{ writer?: WriterName }>): Promise<Report> {
  const night = await recordingRun(context, 'harvest', () => runNight(context, { writer: options.writer }));
  if (night.counted.conversations === 0) context.reporter.say(nothingFound(night.read));
  return reportOf(
    context,
    night,
    [
      opening(context, night),
      ...describeSurvey(context, night.survey),
      ...describePatching(night.mending, night.bench),
    ].join('\n'),
  );
}

export async function draft(context: Context, { args, options }: Input<{ writer?: WriterName }>): Promise<Report> {
  const results = await draftCandidate(context, args[0] ?? '', { writer: options.writer });
  const report = reportOf(context, results, results.left.map(({ reason }) => reason).join('\n'));
  const isWritten = results.published.length + results.waiting.length > 0 || results.wouldWrite;
  return { ...report, exitCode: isWritten ? report.exitCode : 1 };
}

function opening({ settings }: Context, { read, counted: { conversations, candidates, ready } }: Night): string {
  if (conversations === 0) return describeFruitlessRead(read);
  const news = describeRead(read);
  if (ready > 0) return `${news}\nReady: ${ready} of ${counted(candidates, 'candidate')}.`;
  const { mining } = settings;
  const next = candidates > 0 ? ' harvest scan shows what comes close, and harvest draft ID writes one.' : '';
  return `${news}\nNothing worth a lesson has come up in ${counted(mining.conversations, 'conversation')} yet.${next}`;
}

function describeSurvey({ dryRun }: Context, survey: Survey | undefined): string[] {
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
