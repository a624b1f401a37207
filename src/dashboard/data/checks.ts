import { basename } from 'node:path';
import { groupBy, unique } from '../../common/collections.js';
import { cut } from '../../common/text/cut.js';
import { benchHistory } from '../../evaluate/bench/history.js';
import { readCaseFolder } from '../../evaluate/cases/folder.js';
import { failureHistory } from '../../evaluate/reflect/history.js';
import type { Context } from '../../store/context.js';
import type { BenchView, Dashboard } from '../types.js';
import { shown, shownDiff } from './text.js';

const MAX_FAILURES = 200;
const MAX_PROMPT = 300;

export function benchView(context: Context): BenchView {
  const { runs, skills, failing } = benchHistory(context);
  const hasManyFolders = unique(runs.map(({ casesFolder }) => casesFolder)).length > 1;
  const series = groupBy(runs.toReversed(), ({ model, casesFolder }) => {
    const router = model === null ? 'lexical router' : model === 'nightly' ? 'nightly, with no model call' : model;
    return hasManyFolders ? `${router}, cases in ${basename(casesFolder)}` : router;
  });
  const folder = failing.length > 0 ? runs.at(-1)?.casesFolder : undefined;
  const prompts = new Map(
    (folder ? readCaseFolder(folder).cases : []).map(({ id, turns }) => [id, turns.at(-1)?.content]),
  );
  return {
    series: [...series].map(([label, own]) => ({
      label,
      runs: own.toReversed().map(({ model: _, casesFolder: __, ...run }) => run),
    })),
    skills,
    failing: failing.map((result) => {
      const prompt = prompts.get(result.id);
      return { ...result, reasons: result.reasons.map(shown), prompt: prompt && cut(shown(prompt), MAX_PROMPT) };
    }),
  };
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
