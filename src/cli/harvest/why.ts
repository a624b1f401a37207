import { subjectOf } from '../../runs/explain.js';
import type { Context } from '../../store/context.js';
import type { Input, Report } from '../action.js';
import { outcome } from '../insight/outcomes.js';
import { profile } from '../profile/why.js';
import { attempts, commands, evidence, history, overview, uses } from './why-sections.js';

/** In the order they are shown. */
const SECTIONS = [overview, outcome, evidence, commands, attempts, profile, history, uses];

export async function why(context: Context, { args }: Input<object>): Promise<Report> {
  const subject = subjectOf(context, args[0] ?? '');
  const sections = await Promise.all(SECTIONS.map((section) => section(context, subject)));
  return {
    json: Object.assign({}, ...sections.map(({ json }) => json)),
    text: () =>
      sections
        .map(({ text }) => text)
        .filter(Boolean)
        .join('\n\n'),
  };
}
