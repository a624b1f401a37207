import { counted } from '../../common/text/cut.js';
import { type BenchReport, benchModel, runBench } from '../../evaluate/bench/bench.js';
import type { Score } from '../../evaluate/bench/scores.js';
import { findClaude } from '../../model/claude.js';
import type { CaseResult } from '../../store/bench.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { table } from '../table.js';
import { typedFolder } from './folders.js';

interface Options {
  skills?: string;
  cases?: string;
  offline?: boolean;
  fresh?: boolean;
}

export async function bench(context: Context, { options }: Input<Options>): Promise<Report> {
  const model = options.offline || !findClaude(context.env) ? undefined : benchModel(context);
  const report = await runBench(context, {
    skillsFolder: typedFolder(context, options.skills, 'skills'),
    casesFolder: typedFolder(context, options.cases, 'cases'),
    model,
    fresh: options.fresh,
  });
  for (const { message } of report.problems) context.reporter.say(message);
  for (const notice of report.notices) context.reporter.say(notice);
  const spent = model?.spent();
  const how = spent
    ? `Model: ${report.model}, ${counted(spent.calls, 'call')}, $${spent.costUsd.toFixed(2)}.`
    : `Router: lexical (${options.offline ? '--offline' : 'no claude found'}). It matches words, so a model may choose otherwise.`;
  return {
    json: { ...report, router: model ? 'model' : 'lexical', spent },
    text: () => describe(report, how),
    exitCode: report.regressions.length > 0 || report.modelFailed || isUnreadable(report) ? 1 : 0,
  };
}

function describe(report: BenchReport, how: string): string {
  const { cases, casesFolder, development, validation } = report;
  if (isUnreadable(report)) return `No case in ${casesFolder} could be run.`;
  if (cases.length === 0) {
    return `No cases in ${casesFolder}. Each harvested skill gets some; for other skills, name a folder of JSON cases with --cases.`;
  }
  const rows = cases.map((one) => [resultOf(one), one.id, one.split, noteOn(one)]);
  return [
    table(['Result', 'Case', 'Split', 'Note'], rows),
    '',
    `Development: ${scoreText(development)}`,
    `Validation:  ${scoreText(validation)}`,
    ...skillEffect(cases),
    how,
    changeText(report),
  ].join('\n');
}

function isUnreadable({ cases, problems }: BenchReport): boolean {
  return cases.length === 0 && problems.some(({ path }) => /\.json$/i.test(path));
}

function resultOf({ status, previous }: CaseResult): string {
  if (previous === 'pass' && status === 'fail') return 'REGRESSED';
  return previous === 'fail' && status === 'pass' ? 'fixed' : status;
}

function noteOn({ reasons, selected, withoutSkill }: CaseResult): string {
  const notes = reasons.length === 0 && selected ? [`chose ${selected.join(' and ')}`] : reasons;
  return [...notes, ...(withoutSkill ? [`without the skill: ${withoutSkill}`] : [])].join('; ');
}

function scoreText({ pass, fail, skipped, rate }: Score): string {
  const decided = rate === null ? 'none decided' : `${pass} of ${pass + fail} pass (${Math.round(100 * rate)}%)`;
  return skipped > 0 ? `${decided}, ${skipped} skipped` : decided;
}

function skillEffect(cases: CaseResult[]): string[] {
  const both = cases.filter(({ withoutSkill }) => withoutSkill);
  if (both.length === 0) return [];
  const passing = (key: 'status' | 'withoutSkill'): number => both.filter((one) => one[key] === 'pass').length;
  return [
    `Responses:   ${passing('status')} of ${both.length} pass with the skill, ${passing('withoutSkill')} without`,
  ];
}

function changeText({ compared, regressions, fixed }: BenchReport): string {
  if (!compared) return 'No earlier run to compare with.';
  return `Since the last run: ${counted(regressions.length, 'regression')}, ${fixed.length} fixed.`;
}
