import { join } from 'node:path';
import semver from 'semver';
import { z } from 'zod';
import { HarvestError, messageOf } from '../../common/errors.js';
import { readTextIfPresent } from '../../common/files.js';

const DESCRIPTION = 'Skills for jobs that keep coming up';
/** Claude Code requires an owner, and an export names nobody. */
const OWNER = { name: 'The maintainers of this repository' };
const STOPS = 'Its lessons may stop a command once, and say why.';
const MARKETPLACE = join('.claude-plugin', 'marketplace.json');

const marketplaceSchema = z.looseObject({
  name: z.string(),
  plugins: z.array(z.looseObject({ name: z.string(), source: z.unknown(), description: z.string().optional() })),
});
const pluginSchema = z.looseObject({
  name: z.string(),
  version: z.string().optional(),
  description: z.string().optional(),
});

export function pluginFolder(plugin: string): string {
  return join('plugins', plugin);
}

/** The manifests that must be written. Whatever else an existing one holds stays. */
export function manifestsFor(
  folder: string,
  plugin: string,
  { hasChanged, stops }: { hasChanged: boolean; stops: boolean },
): { marketplace: string; manifests: { path: string; text: string }[] } {
  const manifests: { path: string; text: string }[] = [];
  const put = (path: string, value: object): unknown =>
    manifests.push({ path, text: `${JSON.stringify(value, null, 2)}\n` });

  const source = `./plugins/${plugin}`;
  const market = read(join(folder, MARKETPLACE), marketplaceSchema) ?? {
    name: plugin,
    owner: OWNER,
    metadata: { description: DESCRIPTION },
    plugins: [],
  };
  const listed = market.plugins.find(({ name }) => name === plugin);
  if (listed && listed.source !== source) {
    throw new HarvestError(
      `${join(folder, MARKETPLACE)} has another plugin named ${plugin}. Choose a name with --plugin.`,
    );
  }
  const described = <Entry extends { description?: string }>(entry: Entry): Entry => {
    if (Boolean(entry.description?.includes(STOPS)) === stops) return entry;
    const rest = (entry.description ?? DESCRIPTION).replace(STOPS, '').trim();
    return { ...entry, description: stops ? `${rest.replace(/(?<![.!?])$/, '.')} ${STOPS}` : rest };
  };
  const entry = described(listed ?? { name: plugin, source, description: DESCRIPTION });
  const plugins = listed ? market.plugins.map((each) => (each === listed ? entry : each)) : [...market.plugins, entry];
  if (entry !== listed) put(MARKETPLACE, { ...market, plugins });

  const path = join(pluginFolder(plugin), '.claude-plugin', 'plugin.json');
  const own = read(join(folder, path), pluginSchema);
  // Claude Code updates an installed plugin only when its version has changed.
  const version = own?.version && (semver.inc(own.version, 'patch') ?? own.version);
  if (!own) put(path, described({ name: plugin, version: '1.0.0', description: DESCRIPTION, author: OWNER }));
  else if ((hasChanged && version !== own.version) || described(own) !== own) put(path, { ...described(own), version });
  return { marketplace: market.name, manifests };
}

function read<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  const text = readTextIfPresent(path);
  if (text === undefined) return undefined;
  try {
    const value = JSON.parse(text);
    schema.parse(value);
    // As it was read, since parsing would put the known keys first.
    return value;
  } catch (cause) {
    const why = cause instanceof z.ZodError ? z.prettifyError(cause).replace(/\s+/g, ' ') : messageOf(cause);
    throw new HarvestError(`${path} is not a valid manifest: ${why}. Mend it and retry.`, { cause });
  }
}
