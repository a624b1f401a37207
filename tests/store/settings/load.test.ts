import { expect, it } from 'vitest';
import { loadSettings } from '../../../src/store/settings/load.js';
import { sandbox } from '../../support/sandbox.js';

const load = (text) => loadSettings(sandbox().write('config.yaml', text));

it('fills in defaults around what the file sets', async () => {
  const settings = await load('limits:\n  calls: 3\n');
  expect(settings.limits).toMatchObject({ calls: 3, dollars: 2 });
  expect(settings.model.name).toBe('sonnet');
});

it('reads a byte-order mark, CRLF and an emptied section', async () => {
  expect((await load('\ufeffmodel:\r\n  # name: opus\r\n\r\npublish: ask\r\n')).publish).toBe('ask');
  expect((await load('# nothing yet\n')).publish).toBe('auto');
});

it('names the line and key of every mistake', async () => {
  const error = await load('model:\n  nmae: opus\nlimits:\n  calls: many\n').catch((caught) => caught);
  expect(error.exitCode).toBe(2);
  expect(error.message).toMatch(/config\.yaml:2: model\.nmae: unknown key/);
  expect(error.message).toMatch(/config\.yaml:4: limits\.calls: .*expected number/);
});

it('names the line of broken YAML', async () => {
  await expect(load('publish: ask\nmodel: [\n')).rejects.toThrow(/config\.yaml:\d: /);
});

it('reads other letter case, numbers in quotes, yes and no, and no-break spaces as meant', async () => {
  const typed = await load('Writer:\u00a0Offline\nLIMITS:\n  Dollars: "1.5"\nmodel:\n  use_api_key: Yes\n');
  expect(typed).toEqual(await load('writer: offline\nlimits:\n  dollars: 1.5\nmodel:\n  useApiKey: true\n'));
  expect(typed).toMatchObject({ writer: 'offline', limits: { dollars: 1.5 }, model: { useApiKey: true } });
});

it.each([
  ['writer: offline\nWriter: claude\n', ':2: Writer: unknown key'],
  ['limits:\n  dollars: 1,500\n', ':2: limits.dollars'],
  ['limits:\n\tcalls: 3\n', ':2: it is indented with tabs'],
  ['```yaml\nwriter: offline\n```\n', 'Markdown fence'],
])('does not guess at %j', async (text, cause) => {
  await expect(load(text)).rejects.toThrow(cause);
});
