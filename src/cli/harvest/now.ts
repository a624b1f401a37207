import { counted } from '../../common/text/cut.js';
import { type Night, runNight } from '../../runs/night/night.js';
import type { Context } from '../../store/context.js';
import { recordingRun } from '../../store/schedule.js';
import type { WriterName } from '../../store/verdicts.js';
import type { Input, Report } from '../action.js';
import { describePatching } from '../evaluate/failures.js';
import { reportOf } from './results.js';
import { describeFruitlessRead, describeRead, nothingFound } from './scan.js';
import { describeSurvey } from './survey.js';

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

function opening({ settings }: Context, { read, counted: { conversations, candidates, ready } }: Night): string {
  if (conversations === 0) return describeFruitlessRead(read);
  const news = describeRead(read);
  if (ready > 0) return `${news}\nReady: ${ready} of ${counted(candidates, 'candidate')}.`;
  const { mining } = settings;
  const next = candidates > 0 ? ' harvest scan shows what comes close, and harvest draft ID writes one.' : '';
  return `${news}\nNothing worth a lesson has come up in ${counted(mining.conversations, 'conversation')} yet.${next}`;
}
