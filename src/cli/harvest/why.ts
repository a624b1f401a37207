import type { Context } from '../../context.js';
import { subjectOf } from '../../write/explain.js';
import type { Input, Report } from '../action.js';
import { attempts, commands, evidence, history, standing, uses, type WhySection } from './why-sections.js';

/** In the order they are shown. */
const SECTIONS: WhySection[] = [standing, evidence, commands, attempts, history, uses];

export async function why(context: Context, { args }: Input<object>): Promise<Report> {
  const subject = await subjectOf(context, args[0] ?? '');
  const sections = SECTIONS.map((section) => section(context, subject));
  return {
    json: Object.assign({}, ...sections.map(({ json }) => json)),
    text: () =>
      sections
        .map(({ text }) => text)
        .filter(Boolean)
        .join('\n\n'),
  };
}
