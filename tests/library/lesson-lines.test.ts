import fc from 'fast-check';
import { expect, it } from 'vitest';
import { taggedLines, withLine, withLines } from '../../src/library/lesson-lines.js';
import { loadTimeProblems } from '../../src/library/load-time.js';

const line = (id, fields = {}) => ({
  id,
  author: 'harvested',
  text: `Do ${id}.`,
  trigger: { kind: 'start' },
  errors: [],
  stops: false,
  ...fields,
});

it('keeps any text in a trigger as text', () => {
  const piece = fc.constantFrom(
    '-->',
    '<!--',
    '!`id`',
    ' @file',
    '$1',
    '$ARGUMENTS',
    '"',
    '\\',
    '}',
    ': ',
    '#',
    '错',
    'a',
    '```!',
  );
  const text = fc.array(piece, { minLength: 1 }).map((pieces) => `x${pieces.join('')}x`);
  const check = (pattern, error) => {
    const lesson = line('c1', { trigger: { kind: 'command', patterns: [pattern] }, errors: [error], stops: true });
    const written = withLines('# Lessons\n', [lesson]);
    expect(taggedLines(written).get('c1')).toEqual(lesson);
    expect(loadTimeProblems(written)).toEqual([]);
  };
  fc.assert(fc.property(text, text, check), { seed: 7, numRuns: 200 });
});

it('adds, changes and removes a line, and leaves every other byte', () => {
  const text =
    '---\r\nname: x\r\ntags:\r\n- a\r\n---\r\n\r\n## Procedure\r\n\r\n* Mine,\r\n  on two lines.\r\n\r\nA remark.\r\n';
  const added = withLines(text, [line('c1')]);
  expect(added).toBe(text.replace('lines.\r\n', 'lines.\r\n- Do c1. <!-- lesson c1 {start: true} -->\r\n'));
  expect(withLine(added, 'c1', line('c1', { text: 'Other.' }))).toBe(added.replace('Do c1.', 'Other.'));
  expect(withLine(added, 'c1')).toBe(text);
});
