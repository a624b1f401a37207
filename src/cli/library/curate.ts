import { counted } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import type { Move } from '../../curate/lifecycle.js';
import { departures } from '../../curate/notices.js';
import { describeRoom } from '../../curate/room.js';
import { readLibrary } from '../../library/library.js';
import { proposalsFile } from '../../library/machines.js';
import * as stage from '../../runs/weekly.js';
import type { Context } from '../../store/context.js';
import { recordingRun } from '../../store/schedule.js';
import type { Input, Report } from '../action.js';
import { table } from '../table.js';
import { closed } from './wording.js';

const PROPOSALS_SHOWN = 10;

export async function curate(context: Context, { options }: Input<{ adopt?: boolean }>): Promise<Report> {
  const curation = await recordingRun(context, 'curate', () => stage.curate(context, stage.judgeFor(context), options));
  const { read, moves, hidden, room, proposals, applied, problems, unsynced } = curation;
  const moved = (status: Move['to']): string[] =>
    moves.filter(({ to }) => to === status).map(({ skill }) => skill.name);
  if (unsynced) context.reporter.say('The library is not fully synced, so no skill was demoted.');
  return {
    json: {
      stale: moved('stale'),
      archived: moved('archived'),
      revived: moved('active'),
      hidden,
      proposals: proposals.map(({ id, kind, skills, title, reason }) => ({ id, kind, skills, title, reason })),
      ...{ applied, room, problems, foreign: false, unsynced, read },
    },
    text: () => closed(context, describe(context, curation)),
  };
}

function describe(context: Context, { applied, moves, hidden, room, proposals }: stage.Curation): string[] {
  const { leaving } = departures(context, readLibrary(context));
  const changes = [
    ...moves.map(({ skill, to, reason }) => [skill.name, to, reason]),
    ...hidden.map((name) => [name, 'hidden', 'to make room in the listing; typing its name still works']),
  ];
  const waiting = table(
    ['Proposal', 'What'],
    proposals.slice(0, PROPOSALS_SHOWN).map(({ id, title }) => [id, title]),
  );
  const how = `Waiting: ${counted(proposals.length, 'proposal')}. Run harvest review, or tick a box in ${proposalsFile(context)}`;
  const unchanged = `No ${applied.some(({ done }) => done) ? 'other ' : ''}skill's status has changed.`;
  return [
    changes.length > 0 ? `${table(['Skill', 'Now', 'Why'], changes)}\n` : unchanged,
    ...(proposals.length > 0 ? [...(changes.length > 0 ? [] : ['']), waiting, '', how] : ['Nothing waits for you.']),
    ...(leaving.length > 0
      ? [
          `Unless used or pinned, ${counted(leaving.length, 'stale skill')} will be archived, none before ${isoDate(leaving[0]?.at ?? 0)}.`,
        ]
      : []),
    describeRoom(room),
  ];
}
