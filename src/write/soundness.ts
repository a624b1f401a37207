import { makeInert } from '../library/load-time.js';
import { hasInvisibleText, type SECTIONS } from './gates/form.js';
import { groundingCheck } from './gates/grounding.js';
import type { Grounds } from './gates/grounds.js';
import { privacyProblems } from './gates/privacy.js';
import { neverTaught } from './gates/risk.js';

export type Section = (typeof SECTIONS)[number];
export type IsSound = (line: string, section?: Section) => boolean;

const MAX_LINE_LENGTH = 300;

/** Tells whether a line that code puts into a skill would pass the gates, once it is made inert. */
export function soundnessTest(grounds: Grounds, home: string): IsSound {
  const check = groundingCheck(grounds);
  const failed = grounds.commands.flatMap(({ command, outcome }) => (outcome === 'ok' ? [] : command));
  return (line, section = 'Procedure') =>
    line.length <= MAX_LINE_LENGTH &&
    !hasInvisibleText(line) &&
    privacyProblems(line, home).length === 0 &&
    check(`## ${section}\n\n- ${makeInert(line)}`, [], failed).problems.length === 0 &&
    !neverTaught(line, grounds);
}
