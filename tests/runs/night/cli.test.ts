import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { addReleases, night, withOneJob } from './fixture.js';

describe('the command line', () => {
  it('prints help when given nothing, and exits with 2 on wrong usage', async () => {
    const box = sandbox();
    const lines = [[], ['scna'], ['--now', '--writer', 'gpt'], ['--now', 'list'], ['--dry-run']];
    const [bare, unknown, ...wrong] = await Promise.all(lines.map((args) => box.harvest(args)));
    expect(bare).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Usage: harvest') });
    expect(unknown).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("unknown command 'scna'") });
    expect(wrong.map(({ exitCode }) => exitCode)).toEqual([2, 2, 2]);
  });

  it('writes offline when no claude is installed, says so, and explains the skill', async () => {
    const box = withOneJob();
    const { exitCode, stdout, stderr } = await box.harvest(['--now']);
    expect(exitCode).toBe(0);
    expect(stderr).toContain('There is no claude on PATH, so the offline writer is used.');
    expect(stdout).toContain('harvest accept --all');

    const name = /Waiting for you:\n {2}([\w-]+):/.exec(stdout)[1];
    const why = await box.json(['why', name]);
    expect(why).toMatchObject({ status: 'draft', uses: [], history: [{ kind: 'draft' }] });
    expect(why.evidence).toContainEqual(
      expect.objectContaining({ conversation: 'field-notes-release-day-2', at: expect.stringMatching(/^2026-01-07T/) }),
    );
    expect(why.commands).toContainEqual(
      expect.objectContaining({
        command: 'make thumbnails',
        outcome: 'ok',
        conversation: 'field-notes-release-day-22',
      }),
    );
  });

  it('prints the requests of a dry run', async () => {
    const { stdout } = await withOneJob().harvest(['--now', '--dry-run', '--writer', 'claude']);
    expect(stdout).toMatch(/Request 1: survey.*\n<evidence>[\s\S]*make thumbnails[\s\S]*nothing was sent or changed/);
  });

  it('says why a candidate is not ready, drafts it, and names the cure for an unknown id', async () => {
    const box = sandbox();
    addReleases(box, 0, 4);
    const [{ id }] = (await box.json(['scan'])).candidates;
    expect((await box.harvest(['why', id])).stdout).toMatch(new RegExp(`Not ready: .*harvest draft ${id}`));
    expect((await box.json(['draft', id, '--writer', 'offline'])).waiting).toHaveLength(1);
    for (const command of ['why', 'draft']) {
      const unknown = await box.harvest([command, 'nonesuch']);
      expect(unknown).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('harvest scan') });
    }
  });
});

describe('Markdown logs alone', () => {
  it('yield a skill, which waits as unconfirmed', async () => {
    const box = sandbox();
    const commands = ['make thumbnails', './scripts/check-links.sh public', 'make bundle TARGET=pages'];
    const blocks = commands.map((command) => `\`\`\`bash\n${command}\n\`\`\``).join('\n\n');
    for (let day = 1; day <= 6; day++) {
      const text = `## User\n\nPublish the site\n\n## Assistant\n\nEdition ${day}.\n\n${blocks}\n`;
      box.write(join(box.claudeDir, `raw/conversations/2026-02-0${day}.md`), text);
    }
    const { waiting } = await night(box);
    expect(waiting).toMatchObject([{ reason: expect.stringContaining('Unconfirmed') }]);
    for (const command of commands) expect(box.read(waiting[0].path)).toContain(`\`${command}\``);
  });
});
