import { describe, expect, it } from 'vitest';
import { triggerMistakes } from '../../src/hooks/told.js';
import { publishedLessons } from '../../src/library/lesson-lines.js';
import { readLibrary } from '../../src/library/library.js';
import { refreshHooks } from '../../src/runs/refresh-hooks.js';
import { AWKS, hooked, NO_TABLE, OUTPUT, START, STOP } from './support.js';

const lines = (box) => publishedLessons(readLibrary(box.open));
const add = (box, ...items) => box.rewrite('- Answer in', `${items.map((item) => `- ${item}\n`).join('')}- Answer in`);

describe.each(AWKS)('the edits of a person, with %s', (awk) => {
  it('a line keeps its id when it gains a tag without one, however that is spelled', async () => {
    const box = await hooked([START], { awk });
    add(box, 'Never force.');
    const [{ id }] = lines(box);
    box.rewrite('Never force.', 'Never force. <!-- lesson {before: git push --force, stops: true} -->');
    add(
      box,
      'Mind the locale. <!--Lesson{Editing: "*.po"}-->',
      'Log in again. <!-- lesson on-error: token expired -->',
    );
    box.rewrite(/\n/g, '\r\n');
    await refreshHooks(box.open);
    expect(lines(box)[0]).toMatchObject({ id, author: 'person' });
    expect(box.start()).toBe(`Lessons (skill-harvester):\n- ${START.advice}`);
    expect(box.before('git push --force')).toContain('stopped this, once:\n- Never force.\n');
    expect(box.file('Edit', 'de/app.po')).toMatch(/- Mind the locale\.$/);
    box.rewrite('Log in again.', 'Log in again, as admin.');
    expect(box.failed('make', 'error: token expired')).toMatch(/- Log in again, as admin\.$/);
  });

  it('a line that is commented out is gone, and curled quotes, hard spaces and a tag on the next line are read', async () => {
    const box = await hooked([START], { awk });
    add(box, '\u00a0Never force.\n<!--\u00a0lesson {before: “git push”} -->\n<!--\n- Old rule.\n-->');
    await refreshHooks(box.open);
    expect(lines(box).map(({ text }) => text)).toEqual(['Never force.', START.advice]);
    expect(box.start()).toBe(`Lessons (skill-harvester):\n- ${START.advice}`);
    expect(box.before('git push')).toMatch(/- Never force\.$/);
  });

  it('a line whose tag is lost keeps its id and trigger, and stops nothing', async () => {
    const box = await hooked([STOP, OUTPUT], { awk });
    box.rewrite(/ <!--.*-->/g, '');
    box.rewrite(OUTPUT.advice, `${OUTPUT.advice} Twice, if need be.`);
    await refreshHooks(box.open);
    expect(lines(box).map(({ id }) => id)).toEqual([STOP.id, OUTPUT.id]);
    expect(box.start()).toBe('');
    expect(box.before('make test')).toBe(`Lessons (skill-harvester):\n- ${STOP.advice}`);
    expect(box.failed('make', NO_TABLE)).toContain('Twice, if need be.');
  });
});

it('a mistake in a trigger is reported with its file and line', async () => {
  const box = await hooked([START]);
  add(box, 'One. <!-- lesson {befor: make} -->', 'Two. <!-- lesson {before: "a | b"} -->');
  box.rewrite(/$/, '\nThree. <!-- lesson {start: true} -->\n');
  box.write(
    `${box.library}/course/SKILL.md`,
    '---\ndescription: A course.\n---\n- Sums <!-- lesson 3 -->\n- Ten <!-- lesson to do -->\n',
  );
  expect(lines(box).map(({ text }) => text)).not.toContain('Sums');
  const line =
    box
      .read(box.skillFile)
      .split('\n')
      .findIndex((text) => text.startsWith('- One.')) + 1;
  expect(triggerMistakes(readLibrary(box.open))).toEqual([
    expect.stringMatching(`^${box.skillFile}, line ${line}: .*"befor"`),
    expect.stringContaining('must be a list item'),
    expect.stringMatching(`^${box.skillFile}, line ${line + 1}: .*one simple command`),
  ]);
});
