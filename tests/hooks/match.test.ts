import { expect, it } from 'vitest';
import { commandMatcher, errorMatcher, pathMatcher, promptMatcher, triggerProblem } from '../../src/hooks/match.js';
import { COMMANDS, PATHS, PROMPTS } from './cases.js';

it.each(COMMANDS)('matches the commands of %j', (trigger, yes, no) => {
  expect([...yes, ...no].filter(commandMatcher(trigger))).toEqual(yes);
});

it.each(PATHS)('matches the files of %s', (glob, yes, no) => {
  expect([...yes, ...no].filter(pathMatcher([glob]))).toEqual(yes);
});

it.each(PROMPTS)('matches the prompts of %s', (phrase, yes, no) => {
  expect([...yes, ...no].filter(promptMatcher([phrase]))).toEqual(yes);
});

it('matches an error literally, through colours', () => {
  const outputs = ['\x1b[31mno such\x1b[0m table (a.b)', 'no such table (aab)', 'No such table (a.b)'];
  expect(outputs.map(errorMatcher(['no such table (a.b)', '']))).toEqual([true, false, false]);
});

it.each([
  [{ kind: 'command', patterns: ['cd api && make'] }, /not one simple command/],
  [{ kind: 'command', patterns: ['--force'] }, /names no program/],
  [{ kind: 'command', patterns: ['* *'] }, /every command/],
  [{ kind: 'command', patterns: [] }, /needs a command/],
  [{ kind: 'command', patterns: ['grep "a|b" \\*'] }, /^none$/],
  [{ kind: 'output' }, /text of an error/],
  [{ kind: 'edit', globs: ['../a'] }, /top folder/],
  [{ kind: 'edit', globs: ['{a,b}'.repeat(30)] }, /too many/],
  [{ kind: 'edit', globs: ['a'], needs: { command: 'a | b' } }, /not one simple command/],
  [{ kind: 'prompt', phrases: [' '] }, /phrase/],
])('says what is wrong with %j', (trigger, problem) => {
  expect(triggerProblem({ trigger, errors: [] }) ?? 'none').toMatch(problem);
});

it('does not throw on a command that is nested thousands deep', () => {
  expect(commandMatcher({ patterns: ['make'] })(`${'$('.repeat(3000)}make${')'.repeat(3000)}`)).toBe(false);
});
