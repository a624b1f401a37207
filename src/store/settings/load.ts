import { UsageError } from '../../common/errors.js';
import { readTextIfPresent } from '../../common/files.js';
import { type Settings, settingsSchema } from './schema.js';

/** The defaults, overridden by `config.yaml` where there is one. */
export async function loadSettings(configFile: string): Promise<Settings> {
  let text: string | undefined;
  try {
    text = readTextIfPresent(configFile);
  } catch (cause) {
    throw new UsageError(`Cannot read ${configFile}: ${(cause as Error).message}. Make it a readable file.`, { cause });
  }
  if (text === undefined) return settingsSchema.parse({});
  const { parseCheckedYaml } = await import('./checked-yaml.js');
  return parseCheckedYaml(text, settingsSchema, configFile);
}
