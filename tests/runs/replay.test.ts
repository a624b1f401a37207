import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { replayWith } from '../../src/cli/insight/replay.js';
import { NO_TABLE, noTrouble, shop, slowFailure, wrapperFailure } from '../evaluate/shop.js';

async function replayed(box) {
  const context = await box.context();
  return replayWith(context, context.settings);
}

describe('harvest replay', () => {
  it('counts what the hooks would have given, says that this is not obeying, and leaves nothing behind', async () => {
    const box = shop();
    box.talks(0, 12, slowFailure, wrapperFailure);
    expect(await box.json(['replay'])).toMatchObject({
      repeats: 12,
      forewarned: 12,
      hinted: 0,
      hints: 6,
      wrongHints: 0,
    });
    expect((await box.harvest(['replay'])).stdout).toContain('Being warned is not the same as obeying');
    expect([box.state, box.library, join(box.project, '.claude')].filter(existsSync)).toEqual([]);
    expect(readdirSync(box.env.TMPDIR)).toEqual([]);
  });

  it('gives the same result once the skills are really installed', async () => {
    const box = shop();
    box.talks(0, 12, slowFailure);
    await box.night();
    expect(await replayed(box)).toMatchObject({ repeats: 6, forewarned: 6 });
  });

  it('knows nothing of the future', async () => {
    const box = shop();
    box.talks(0, 8, noTrouble);
    box.talks(8, 16, slowFailure);
    // The fourth to the eighth are repeats, and the lesson is ready only after the sixth.
    expect(await replayed(box)).toMatchObject({ repeats: 5, forewarned: 2, hinted: 0 });
  });

  it('covers a second lesson from its first repeat', async () => {
    const box = shop();
    box.talks(0, 8, wrapperFailure);
    box.talks(8, 16, slowFailure);
    expect(await replayed(box)).toMatchObject({ repeats: 5, forewarned: 5 });
  });

  it('hands over no bare step of a job, and counts apart the calls of a skill that now exists', async () => {
    const box = shop();
    box.talks(0, 12, (talk) =>
      talk
        .tool('Skill', { skill: 'ship' }, '<tool_use_error>Unknown skill: ship</tool_use_error>', true)
        .run('./tools/pack.sh --all', 'done')
        .run('./tools/upload.sh live', 'done'),
    );
    expect(await replayed(box)).toMatchObject({ repeats: 6, forewarned: 0, prevented: 6 });
  });

  it('counts repeats that nothing could be said about', async () => {
    const box = shop();
    box.talks(0, 8, (talk) =>
      talk.tool(
        'Edit',
        { file_path: join(talk.cwd, 'a.ts') },
        '<tool_use_error>The disk sneezed twice.</tool_use_error>',
        true,
      ),
    );
    expect(await replayed(box)).toMatchObject({ repeats: 4, forewarned: 0, hinted: 0 });
  });

  it('finds a wrong hint in output that the store does not keep', async () => {
    const box = shop();
    box.talks(0, 6, slowFailure);
    box.talks(6, 11, noTrouble);
    box.talk(11, (talk) => talk.run('make test | tail', `handles ${NO_TABLE}\n12 passed`));
    expect(await replayed(box)).toMatchObject({ hints: 1, wrongHints: 1 });
  });

  it('says so when there is too little to replay', async () => {
    const box = shop();
    expect(await box.harvest(['replay'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('too few') });
  });
});
