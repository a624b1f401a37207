import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { checkout, sandbox } from '../support/sandbox.js';

it('leaves no scratch folder behind a process that is killed', async () => {
  const { env } = sandbox();
  const source = `import { writeFileSync } from 'node:fs';
    import { scratchFolder } from '${pathToFileURL(join(checkout, 'dist/common/scratch.js'))}';
    writeFileSync(scratchFolder().path + '/draft', 'private');
    process.kill(process.pid, 'SIGKILL');`;
  const { signal } = await execa(process.execPath, ['--input-type=module', '-e', source], {
    env,
    extendEnv: false,
    reject: false,
  });
  expect(signal).toBe('SIGKILL');
  await expect.poll(() => readdirSync(env.TMPDIR), { timeout: 20_000 }).toEqual([]);
});
