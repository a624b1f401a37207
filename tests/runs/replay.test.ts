import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { repeatsStatus } from '../../src/cli/insight/outcomes.js';
import { describeReplay, replayWith } from '../../src/cli/insight/replay.js';
import { acceptDrafts } from '../../src/curate/proposals/decide.js';
import { runNight } from '../../src/runs/night/night.js';
import { NO_TABLE, noTrouble, shop, slowFailure, wrapperFailure } from '../evaluate/shop.js';

async function replayed(box) {
  const context = await box.context();
  return replayWith(context, context.settings);
}

describe('harvest replay', () => {
  it('counts what the hooks would have done, says what it cannot show, and leaves nothing behind', async () => {
    const box = shop();
    box.talks(0, 8, slowFailure, wrapperFailure);
    const result = await replayed(box);
    expect(result).toMatchObject({ repeats: 8, stopped: 4, stops: 4, wrongStops: 0, wrongHints: 0 });
    expect(result.forewarned + result.hinted).toBe(4);
    expect(describeReplay(result)).toMatch(/understates what a night would learn.*not the same as obeying/s);
    expect([box.state, box.library, join(box.project, '.claude')].filter(existsSync)).toEqual([]);
  });

  it('knows nothing of the future, even once a night has learned it, and counts the repeats that status does', async () => {
    const box = shop();
    box.talks(0, 5, noTrouble);
    box.talks(5, 7, (talk) => talk.fail('make test', NO_TABLE));
    box.talks(7, 12, slowFailure);
    const context = await box.context();
    await runNight(context, { writer: 'offline' });
    await acceptDrafts(context);
    // The fourth to the seventh are repeats, and the cure has worked three times only after the fifth.
    const { repeats, stopped, forewarned, hinted, setbacks } = await replayed(box);
    expect([repeats, stopped + forewarned + hinted]).toEqual([4, 2]);
    expect(repeatsStatus(context).json.repeats.mistakes).toMatchObject([{ id: setbacks[0].id, repeats }]);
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

  it('finds a stop of a command that worked, and a wrong hint in output that the store does not keep', async () => {
    const box = shop();
    const refusal = 'trim does not know the subcommand make';
    box.talks(0, 3, (talk) => noTrouble(talk.fail('trim make lint', refusal)));
    box.talks(3, 4, (talk) => talk.run('make check | tail', `handles ${refusal}\n12 passed`));
    box.talks(4, 5, (talk) => talk.run('trim make lint'));
    expect(await replayed(box)).toMatchObject({ stops: 1, wrongStops: 1, hints: 1, wrongHints: 1 });
  });

  it('can be left out of init', async () => {
    const box = shop();
    box.talks(0, 2, noTrouble);
    const { stdout, stderr } = await box.harvest(['init', '--yes', '--no-service', '--no-replay', '--json']);
    expect([JSON.parse(stdout).replay, stderr.includes('Would it have helped')]).toEqual([null, false]);
  });

  it('says so when there is too little to replay', async () => {
    const box = shop();
    expect(await box.harvest(['replay'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('too few') });
    expect(readdirSync(box.env.TMPDIR)).toEqual([]);
  });
});
