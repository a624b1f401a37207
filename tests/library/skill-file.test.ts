import { describe, expect, it } from 'vitest';
import { parseSkillFile, renderSkillFile, withValue } from '../../src/library/skill-file.js';

const CLEAN =
  '---\nname: one\ndescription: Does one thing.\nauthor: auto\nstatus: active\ncreated: 2026-03-01\n---\n\n# One\n';
const FACTS = { description: 'Does one thing.', author: 'auto', status: 'active', created: Date.UTC(2026, 2, 1) };

describe('reading a SKILL.md', () => {
  it.each([
    ['clean', CLEAN],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\ufeff${CLEAN}`],
    ['blank lines on top', `\n\n${CLEAN}`],
    ['other letter case', CLEAN.replace('author: auto\nstatus: active', 'Author: Auto\nStatus: ACTIVE')],
    ['slashes in the date', CLEAN.replace('2026-03-01', '2026/3/1')],
    ['the month in words', CLEAN.replace('2026-03-01', 'March 1, 2026')],
    ['values under metadata', CLEAN.replace(/^(author|status|created)/gm, '  $1').replace('  author', 'metadata:\n$&')],
  ])('gives the same facts with %s', (_, text) => {
    expect(parseSkillFile(text)).toMatchObject({ ...FACTS, body: '# One\n' });
  });

  it('does not guess at a date that could be two days', () => {
    expect(parseSkillFile(CLEAN.replace('2026-03-01', '01/03/2026')).created).toBeUndefined();
  });

  it.each([
    ['# Only a body\n', /does not begin with frontmatter/],
    [CLEAN.replaceAll('\n', '\r'), /CR alone/],
    ['---\nname: one\n', /no closing ---/],
    ['---\njust words\n---\n', /not a list of keys/],
    ['---js\n{ author: (globalThis.ran = "auto") }\n---\n', /does not begin with frontmatter/],
    [`---\n${'\n'.repeat(30_000)}---\n`, /over the limit/],
  ])('reports broken frontmatter (%#)', (text, problem) => {
    expect(parseSkillFile(text).problem).toMatch(problem);
    expect(parseSkillFile(text).author).toBeUndefined();
  });

  it('keeps the description of a file whose YAML is invalid', () => {
    expect(parseSkillFile('---\ndescription: Use when: x\n---\nBody\n')).toMatchObject({
      problem: expect.stringMatching(/not valid YAML/),
      description: 'Use when: x',
      body: 'Body\n',
    });
  });
});

describe('writing a SKILL.md', () => {
  it('keeps text that looks like YAML or frontmatter as text', () => {
    const frontmatter = { name: 'one', description: 'Use when: "x" # y\n---\nhooks: z' };
    const body = '---js\n1\n---\n';
    expect(parseSkillFile(renderSkillFile(frontmatter, body))).toMatchObject({ frontmatter, body });
  });

  it.each([
    '\ufeff---\r\n# mine\r\nstatus:   active  # why\r\nname: one\r\n---\r\nstatus: x\r\n',
    '---\nmetadata: {author: auto, status: "active"}\nstatus: other\n---\n',
    "---\nStatus: 'active'\n---\n",
  ])('changes the status and no other byte (%#)', (text) => {
    expect(withValue(text, 'status', 'stale')).toBe(text.replace('active', 'stale'));
  });

  it('fills an empty value and replaces a block of text', () => {
    expect(withValue('---\nstatus:\na: 1\n---\n', 'status', 'stale')).toBe('---\nstatus: stale\na: 1\n---\n');
    expect(withValue('---\ndescription: >\n  x\n  y\na: 1\n---\n', 'description', 'In a: x')).toBe(
      '---\ndescription: "In a: x"\na: 1\n---\n',
    );
  });

  it('adds a key and takes it away again', () => {
    const text = CLEAN.replaceAll('\n', '\r\n');
    const hidden = withValue(text, 'disable-model-invocation', true);
    expect(hidden).toContain('\r\ndisable-model-invocation: true\r\n---');
    expect(withValue(hidden, 'disable-model-invocation', undefined)).toBe(text);
  });
});
