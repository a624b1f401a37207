import { counted, cut, oneLine } from '../../common/text/cut.js';
import { isoDate, isoTime } from '../../common/time.js';
import { calendarOf, machineTimeZone } from '../../daemon/calendar.js';
import { type Replay, replay as replayLogs } from '../../runs/replay/replay.js';
import type { Context } from '../../store/context.js';
import { daemonSettings, type Settings } from '../../store/settings/schema.js';
import type { Report } from '../action.js';
import { table } from '../table.js';

const SHOWN = 12;
const TITLE_WIDTH = 100;

export async function replay(context: Context): Promise<Report> {
  const result = await replayWith(context, context.settings);
  const { setbacks: mistakes, hintsGiven, from } = result;
  const rows = mistakes
    .slice(0, SHOWN)
    .map(({ repeats, stopped, forewarned, hinted, title }) => [
      repeats,
      stopped,
      forewarned,
      hinted,
      cut(oneLine(title), TITLE_WIDTH),
    ]);
  const more = mistakes.length > SHOWN ? `and ${mistakes.length - SHOWN} more. ` : '';
  const list = `${table(['Repeats', 'Stopped', 'Forewarned', 'Hinted', 'Failure or correction'], rows)}\n${more}--json says why each miss was missed, and lists every hint.`;
  return {
    json: {
      ...result,
      from: from === undefined ? null : isoTime(from),
      hintsGiven: hintsGiven.map((hint) => ({ ...hint, at: isoTime(hint.at) })),
    },
    text: () => [describeReplay(result), ...(rows.length > 0 ? [list] : [])].join('\n\n'),
  };
}

/** It learns once a night at the usual hour, whatever the daemon's own schedule, so that results can be compared. */
export function replayWith(context: Context, settings: Settings): Promise<Replay> {
  const nightly = calendarOf(daemonSettings.parse({}).harvest, settings.daemon.timezone ?? machineTimeZone());
  return replayLogs(context, nightly, settings);
}

export function describeReplay(result: Replay): string {
  const { conversations, from, nights, repeats, stopped, forewarned, hinted, prevented } = result;
  if (from === undefined)
    return 'There are too few conversations with Claude Code to replay. Try again after some days of work.';
  const trial = `It learned from ${counted(conversations.learned, 'conversation')}, and was tried on the ${conversations.tried} from ${isoDate(from)} on, over ${counted(nights, 'night')}.`;
  const noModel = 'No model was called, so this understates what a night would learn.';
  if (repeats === 0)
    return `${trial}\nNo failure or correction in them had been seen in 3 earlier conversations.\n${noModel}`;
  const covered = stopped + forewarned + hinted;
  return [
    trial,
    `${counted(repeats, 'failure or correction', 'failures and corrections')} there had been seen in 3 or more earlier conversations.`,
    `The agent would have been told of ${covered} (${Math.round((100 * covered) / repeats)}%): ${stopped} by a stop, ${forewarned} beforehand, ${hinted} at the error.`,
    ...(prevented > 0 ? [`${prevented} more were calls of a missing skill that would have existed by then.`] : []),
    `${counted(result.stops, 'stop')} in all, ${result.wrongStops} of a command that worked; ${counted(result.hints, 'hint')}, ${result.wrongHints} wrong.`,
    noModel,
    'Being warned is not the same as obeying: the logs cannot show what the agent would have done.',
  ].join('\n');
}
