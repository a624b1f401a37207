import { basename } from 'node:path';
import { unique } from '../../common/collections.js';
import { cut } from '../../common/text/cut.js';
import { benchHistory } from '../../evaluate/bench/history.js';
import { readCaseFolder } from '../../evaluate/cases/folder.js';
import { failureHistory } from '../../evaluate/reflect/history.js';
import { NIGHTLY } from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import type { BenchView, Dashboard } from '../types.js';
import { shown, shownDiff } from './text.js';

const MAX_FAILURES = 200;
const MAX_PROMPT = 300;

export function benchView(context: Context): BenchView {
  const all = benchHistory(context);
  const hasManyFolders = unique(all.map(({ casesFolder }) => casesFolder)).length > 1;
  const series = all.map(({ model, casesFolder, runs, skills, failing }) => {
    const router = model === null ? 'lexical router' : model === NIGHTLY ? 'nightly, with no model call' : model;
    const cases = failing.length > 0 ? readCaseFolder(casesFolder).cases : [];
    return {
      label: hasManyFolders ? `${router}, cases in ${basename(casesFolder)}` : router,
      runs,
      skills,
      failing: failing.map((result) => {
        const prompt = cases.find(({ id }) => id === result.id)?.turns.at(-1)?.content;
        return { ...result, reasons: result.reasons.map(shown), prompt: prompt && cut(shown(prompt), MAX_PROMPT) };
      }),
    };
  });
  return { series, skills: series[0]?.skills ?? [], failing: series[0]?.failing ?? [] };
}

export function failuresView(context: Context): Dashboard['failures'] {
  const { types, failures } = failureHistory(context);
  const list = failures.slice(0, MAX_FAILURES).map((failure) => {
    const { id, type, skill, summary, happenedAt, state, note } = failure;
    const patches = failure.patches.map(({ at, reason, stoppedBy, problems, before, after }) => ({
      at,
      reason,
      stoppedBy,
      problems,
      diff: shownDiff({ before, after }),
    }));
    return { id, type, skill, summary, happenedAt, state, note, case: failure.case, patches };
  });
  return { types, list };
}
