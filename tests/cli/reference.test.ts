import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { REFERENCE_FILE, reference } from '../../scripts/reference.js';
import { createProgram } from '../../src/cli/program.js';

it('has a reference of at most 2,200 words that is current: npm run reference', () => {
  const text = reference();
  expect(readFileSync(REFERENCE_FILE, 'utf8')).toBe(text);
  expect(text.split(/[\s|]+/).length).toBeLessThanOrEqual(2200);
});

it('fits the help in 45 lines of a narrow terminal, and names every command', () => {
  let help = '';
  const program = createProgram().configureOutput({ writeOut: (part) => (help += part), getOutHelpWidth: () => 80 });
  program.outputHelp();
  const rows = help.trimEnd().split('\n');
  expect(rows.reduce((count, { length }) => count + Math.ceil((length || 1) / 80), 0)).toBeLessThanOrEqual(45);
  const described = [
    ...help
      .split('Commands:')[1]
      .split('\n\n')[0]
      .matchAll(/^ {2}(\w+)/gm),
  ].map(([, name]) => name);
  const rest = /^More commands: (.*)/m.exec(help)[1].split(', ');
  expect(described).toEqual(expect.arrayContaining(['status', 'why', 'undo']));
  expect(rest).toEqual(expect.arrayContaining(['bench', 'loop', 'profile']));
  expect([...described, ...rest].sort()).toEqual(program.commands.map((command) => command.name()).sort());
});

it('still suggests a command that the help only names', async () => {
  let said = '';
  const program = createProgram().configureOutput({ writeErr: (part) => (said += part) });
  await expect(program.parseAsync(['curat'], { from: 'user' })).rejects.toThrow();
  expect(said).toContain('Did you mean curate?');
});
