import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { parseCheckedYaml } from '../../../src/store/settings/checked-yaml.js';
import { settingsSchema } from '../../../src/store/settings/schema.js';
import { checkout } from '../../support/sandbox.js';

it('documents every setting with its default, in a form that can be pasted', () => {
  const [, listed] = /```yaml\n([^`]*(?:`[^`]+)*?)```/.exec(readFileSync(join(checkout, 'docs/settings.md'), 'utf8'));
  const defaults = settingsSchema.parse({});
  expect(parse(listed)).toMatchObject(defaults);
  expect(parseCheckedYaml(listed, settingsSchema, 'config.yaml')).toEqual(defaults);
});
