import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'plist';
import { describe, expect, it } from 'vitest';
import { printService } from '../../../../src/runs/setup/service/install.js';
import { systemd } from '../../../../src/runs/setup/service/manager.js';
import { lastDaemon } from '../../../../src/store/schedule.js';
import { eventually, routine } from '../../../support/daemon.js';
import { sandbox } from '../../../support/sandbox.js';
import { program, standInManagers } from './managers.js';

// biome-ignore lint/suspicious/noTemplateCurlyInString: systemd would expand it
const ODD = 'a b %h 100% & $HOME ${HOME} $& "q" it\'s <x> back\\slash {{environment}} é';
const ANALYZE = '/usr/bin/systemd-analyze';
const hasPython = existsSync('/usr/bin/python3');

function oddSandbox() {
  const box = sandbox();
  const folder = join(box.root, ODD);
  Object.assign(box.env, { HARVEST_HOME: join(folder, 'state'), CLAUDE_CONFIG_DIR: join(folder, 'claude') });
  box.env.HARVEST_CLAUDE_BIN = program(box, join(folder, 'claude-bin'), 'exit 1');
  return { ...box, state: box.env.HARVEST_HOME, logs: join(folder, 'claude/projects') };
}

describe('harvest service', () => {
  it.skipIf(!hasPython).each(['systemd', 'launchd'])(
    'installs twice and uninstalls under %s, in odd folders',
    async (name) => {
      const box = oddSandbox();
      box.env.XDG_CONFIG_HOME = join(box.root, 'only-in-the-shell');
      standInManagers(box);
      routine('one').save(box.logs);
      const first = await box.json(['service', 'install', '--for', name]);
      await eventually(async () => (await box.json(['status'])).logs.conversations === 1);
      const second = await box.json(['service', 'install', '--for', name]);
      expect(second.pid).not.toBe(first.pid);
      expect(lastDaemon(box.state).pid).toBe(second.pid);
      expect(box.read(second.file)).toBe((await box.json(['service', 'print', '--for', name])).content);

      expect(await box.json(['service', 'uninstall'])).toEqual({ removed: second.file });
      expect(existsSync(second.file)).toBe(false);
      expect(await box.json(['status'])).toMatchObject({ running: false, service: null });
    },
  );

  it.skipIf(!existsSync(ANALYZE))('prints a unit that systemd accepts', async () => {
    const box = oddSandbox();
    const context = await box.context({ library: join(box.root, ODD) });
    const file = box.write('skill-harvester.service', (await printService(context, 'systemd')).content);
    const options = { env: { HOME: box.home, XDG_RUNTIME_DIR: box.env.TMPDIR }, extendEnv: false };
    const { stderr } = await execa(ANALYZE, ['--user', '--recursive-errors=no', 'verify', file], options);
    expect(stderr).not.toContain('skill-harvester.service');
  });

  it('carries the endpoint and the full path of claude, and no secret', async () => {
    const box = sandbox({
      ANTHROPIC_BASE_URL: 'https://gateway.example',
      ANTHROPIC_MODEL: 'claude-sonnet-4-5@20250929',
      ANTHROPIC_API_KEY: 'hush-1',
      ANTHROPIC_AUTH_TOKEN: 'hush-2',
      HTTPS_PROXY: 'http://me:hush-3@proxy',
      GITHUB_TOKEN: 'hush-4',
    });
    const claude = program(box, 'bin/claude', 'exit 1');
    const { content, notes, file } = await box.json(['service', 'install', '--for', 'systemd', '--dry-run']);
    expect(content).toContain(`HARVEST_CLAUDE_BIN=${claude}\n`);
    expect(content).toContain('ANTHROPIC_BASE_URL=https://gateway.example\n');
    expect(content).toContain('ANTHROPIC_MODEL=claude-sonnet-4-5@20250929\n');
    expect(content).not.toContain('hush');
    expect(notes[0]).toContain('lacks ANTHROPIC_AUTH_TOKEN, HTTPS_PROXY');
    expect([existsSync(file), existsSync(box.state)]).toEqual([false, false]);
  });

  it("carries any provider's switch and its cloud's settings, and no other cloud's", async () => {
    const carried = { CLAUDE_CODE_USE_MANTLE: '1', AWS_PROFILE: 'work', ANTHROPIC_AWS_WORKSPACE_ID: 'wrkspc_1' };
    const others = { AWS_SESSION_TOKEN: 'hush', AZURE_CLIENT_SECRET: 'hush', ANTHROPIC_ADMIN_KEY: 'hush' };
    const { content } = await printService(await sandbox({ ...carried, ...others }).context(), 'launchd');
    expect(parse(content).EnvironmentVariables).toMatchObject({ ...carried, HARVEST_NEEDS: 'AWS_SESSION_TOKEN' });
    expect(content).not.toContain('hush');
  });

  it('gives launchd what the keychain needs, a name for Login Items, and no background throttling', async () => {
    const keychain = { USER: 'dev', CLAUDE_CONFIG_DIR: '/home/dev/claude-work/' };
    const box = sandbox(keychain);
    const plist = parse((await printService(await box.context(), 'launchd')).content);
    expect(plist).toMatchObject({ EnvironmentVariables: keychain, ProcessType: 'Standard' });
    const [launcher, node, cli] = plist.ProgramArguments;
    expect(basename(launcher)).toBe('skill-harvester');
    const { stdout } = await execa(launcher, [node, cli, '--version'], { env: box.env, extendEnv: false });
    expect(stdout).toMatch(/^\d+\./);
  });

  it('refuses a path that could add a line to the unit', async () => {
    const context = await sandbox({ CLAUDE_CONFIG_DIR: '/a\nExecStartPre=/bin/false' }).context();
    await expect(printService(context, 'systemd')).rejects.toThrow('control character');
  });

  it('points to harvest daemon and cron where there is no manager, and leaves nothing', async () => {
    const box = sandbox();
    program(box, 'bin/systemctl', 'echo "Failed to connect to bus" >&2; exit 1');
    const { exitCode, stderr } = await box.harvest(['service', 'install', '--for', 'systemd']);
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/Failed to connect to bus.*harvest daemon.*cron/)]);
    expect(existsSync(join(box.home, '.config'))).toBe(false);
  });
});

describe('the launcher', () => {
  const launch = (box, ...args) =>
    execa('/bin/sh', [systemd.launcher, ...args, 'daemon'], {
      env: { PATH: box.root },
      extendEnv: false,
      reject: false,
    });

  it.each(['versions/VERSION', 'fnm/VERSION/installation'])(
    'finds the node and package that replaced %s',
    async (layout) => {
      const box = sandbox();
      const [old, tooOld, next] = ['v20', 'v18', 'v22'].map((version) =>
        join(box.root, ODD, layout.replace('VERSION', version)),
      );
      const cli = 'lib/node_modules/skill-harvester/dist/cli.js';
      program(box, join(tooOld, 'bin/node'), 'exit 1');
      box.write(join(tooOld, cli), '');
      box.write(join(next, cli), 'console.log(process.argv[2], process.env.HARVEST_CLAUDE_BIN)');
      mkdirSync(join(next, 'bin'));
      symlinkSync(process.execPath, join(next, 'bin/node'));
      const claude = program(box, join(next, 'bin/claude'), '');
      expect((await launch(box, join(old, 'bin/node'), join(old, cli))).stdout).toBe(`daemon ${claude}`);
    },
  );

  it('says loudly when there is none', async () => {
    const box = sandbox();
    program(box, 'notify-send', 'echo "$3"');
    const { exitCode, stdout, stderr } = await launch(box, join(box.root, 'v20/bin/node'), join(box.root, 'cli.js'));
    expect(exitCode).toBe(69);
    for (const said of [stdout, stderr]) expect(said).toContain('harvest service install');
  });
});
