import { draftCandidate } from '../../runs/night/draft-candidate.js';
import type { Context } from '../../store/context.js';
import type { WriterName } from '../../store/verdicts.js';
import type { Input, Report } from '../action.js';
import { reportOf } from './results.js';

export async function draft(context: Context, { args, options }: Input<{ writer?: WriterName }>): Promise<Report> {
  const results = await draftCandidate(context, args[0] ?? '', { writer: options.writer });
  const report = reportOf(context, results, results.left.map(({ reason }) => reason).join('\n'));
  const isWritten = results.published.length + results.waiting.length > 0 || results.wouldWrite;
  return { ...report, exitCode: isWritten ? report.exitCode : 1 };
}
