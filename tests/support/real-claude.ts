import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { startMockApi } from './mock-api.js';
import { checkout } from './sandbox.js';

/** The copy that `.ci/run` installs. Tests that need it use `it.skipIf(!hasClaude)`. */
export const claudeBin = join(checkout, '.cache/claude-code/node_modules/.bin/claude');
export const hasClaude = existsSync(claudeBin);

const LISTING = 'The following skills are available for use with the Skill tool:';

/** Points `harvest` and the binary at a mock: `sandbox(claudeEnv(api))`. */
export function claudeEnv(api) {
  return {
    HARVEST_CLAUDE_BIN: claudeBin,
    ANTHROPIC_BASE_URL: api.url,
    // A gateway's token, which is passed on whatever `model.useApiKey` says.
    ANTHROPIC_AUTH_TOKEN: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
}

/** Gives the sandbox a made-up subscription. It counts only where `ANTHROPIC_AUTH_TOKEN` is unset. */
export function logIn(box) {
  const claudeAiOauth = {
    accessToken: 'dummy',
    refreshToken: 'dummy',
    expiresAt: Date.now() + 86_400_000,
    scopes: ['user:inference', 'user:profile'],
    subscriptionType: 'max',
  };
  box.write(join(box.claudeDir, '.credentials.json'), JSON.stringify({ claudeAiOauth }));
}

/** One whole `claude -p` conversation, with hooks, skills and a log. Gives execa's result and the `requests`. */
export async function converse(box, { prompt = 'hello', script = [{ text: 'ok' }], cwd, args = [], env } = {}) {
  const api = await startMockApi(script);
  try {
    const result = await execa(claudeBin, ['-p', ...args], {
      input: prompt,
      cwd: cwd ?? box.root,
      env: { ...box.env, ...claudeEnv(api), ...env },
      extendEnv: false,
      reject: false,
      timeout: 100_000,
    });
    return { ...result, requests: api.requests };
  } finally {
    await api.close();
  }
}

/** Name → description of each skill that the binary shows the model in `cwd`, its bundled ones too. */
export async function skillListing(box, cwd) {
  const { requests, stdout, stderr } = await converse(box, { cwd, args: ['--no-session-persistence'] });
  const listing = requests.map(({ prompt }) => prompt.split(LISTING)[1]).find(Boolean);
  if (!listing) throw new Error(`claude listed no skills: ${stdout}${stderr}`);
  const entries = listing.split('</system-reminder>')[0].matchAll(/^- (\S+?)(?:: (.*))?$/gm);
  return Object.fromEntries([...entries].map(([, name, description = '']) => [name, description]));
}

/** The names alone, such as `auto:release`. */
export async function listedSkills(box, cwd) {
  return Object.keys(await skillListing(box, cwd));
}
