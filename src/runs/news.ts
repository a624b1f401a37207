import { relative } from 'node:path';
import { cut, oneLine } from '../common/text/cut.js';
import { digest } from '../common/text/hash.js';
import { DAY_MS, isoDate } from '../common/time.js';
import { NOTICE_DAYS } from '../curate/lifecycle.js';
import { departures } from '../curate/notices.js';
import { pendingProposals } from '../curate/proposals/pending.js';
import type { Telling } from '../hooks/told.js';
import { isPublished, type Library } from '../library/library.js';
import type { Context } from '../store/context.js';
import { pluginSince } from '../store/facts.js';
import { lastSuccess } from '../store/runs.js';
import { pauseFile } from '../store/schedule.js';
import { hasRisk } from '../store/skills.js';

const NEW_FOR_MS = 30 * DAY_MS;
const LATE_AFTER_MS = 3 * DAY_MS;

/** The briefing's rows of news. The hook decides which are due, since it must do so with the daemon dead. */
export function newsRows(context: Context, library: Library, tellings: Telling[]): string[][] {
  const fresh = library.skills.filter(
    (skill) => isPublished(skill) && context.now() - (skill.record?.publishedAt ?? -Infinity) < NEW_FOR_MS,
  );
  return [
    ...fresh.map(({ name, path }) => ['new', digest(name), name, relative(context.paths.library, path)]),
    ...tellings.filter(({ stops }) => stops).map(stopRow),
    ...departureRows(context, library),
    lateRow(context),
    ...proposalRows(context, library),
  ];
}

function stopRow({ lesson: { id, trigger } }: Telling): string[] {
  const [command = ''] = trigger.kind === 'command' ? trigger.patterns : ['git commit'];
  return ['stops', digest(`stops ${id}`), `\`${cut(command, 40)}\` (${id})`];
}

/** A skill that is going is named when it turns stale, and again in its last two weeks. */
function departureRows(context: Context, library: Library): string[][] {
  const { leaving, gone } = departures(context, library);
  return [
    ...leaving.map(({ name, at, since }) => {
      const isSoon = at - context.now() <= NOTICE_DAYS * DAY_MS;
      return ['leaving', digest(`leaving ${name} ${since} ${isSoon}`), `${name} (from ${isoDate(at)})`];
    }),
    ...gone.map(({ name, at }) => ['gone', digest(`gone ${name} ${at}`), name]),
  ];
}

function lateRow(context: Context): string[] {
  const { db, paths } = context;
  const since = lastSuccess(db, paths.library) ?? pluginSince(db, paths.library) ?? context.now();
  const text = `No successful harvest since ${isoDate(since)}; harvest doctor says why.`;
  return ['late', String(Math.floor((since + LATE_AFTER_MS) / 1000)), text, pauseFile(paths.stateDir)];
}

function proposalRows(context: Context, library: Library): string[][] {
  const [top] = pendingProposals(context, library);
  if (!top) return [];
  const what = top.kind === 'draft' ? `the draft ${top.id}` : `"${cut(oneLine(top.title), 80)}"`;
  const isRisky = library.skills.some(({ name, record }) => name === top.id && hasRisk(record?.waits));
  const text = `Waiting: ${what}${isRisky ? ', which has a risky step' : ''}. Read it with harvest review, or take it: harvest accept ${top.id}`;
  return [['proposal', text]];
}
