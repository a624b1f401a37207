import colors from 'picocolors';
import { counted } from '../../common/text/cut.js';
import type { HealthCheck } from '../../runs/setup/doctor/check.js';
import { examine } from '../../runs/setup/doctor/doctor.js';
import type { Context } from '../../store/context.js';
import type { Report } from '../action.js';

export async function doctor(context: Context): Promise<Report> {
  const checks = await examine(context);
  const failed = checks.filter(({ ok }) => !ok).length;
  const width = Math.max(...checks.map(({ name }) => name.length));
  const verdict = failed > 0 ? `${counted(failed, 'check')} failed.` : 'All is well.';
  return {
    json: { ok: failed === 0, checks },
    text: () => [...checks.map((check) => showCheck(check, width)), '', verdict].join('\n'),
    exitCode: failed > 0 ? 1 : 0,
  };
}

function showCheck({ name, ok, detail, fix }: HealthCheck, width: number): string {
  const line = `${ok ? colors.green('ok  ') : colors.red('FAIL')}  ${name.padEnd(width)}  ${detail}`;
  return [line, ...(ok ? [] : fix.split('\n'))].join(`\n${' '.repeat(width + 8)}`);
}
