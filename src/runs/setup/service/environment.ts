import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute } from 'node:path';
import { claudeSettings, effectiveEnvironment, isOn } from '../../../common/claude-settings.js';
import { unique } from '../../../common/collections.js';
import { resolvePath } from '../../../common/paths.js';
import { findSecrets } from '../../../common/redact/redact.js';
import { userName } from '../../../model/claude.js';
import type { Context } from '../../../store/context.js';

/** Variables that move a folder or file that we, or claude, use. */
const PATHS = [
  'HARVEST_HOME',
  'CODEX_HOME',
  'GEMINI_CLI_HOME',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'GOOGLE_APPLICATION_CREDENTIALS',
];

/** Variables that choose the provider, the endpoint, the model or the way there. */
const ROUTE = new RegExp(
  `^(${[
    // Keys that only other programs use, such as ANTHROPIC_ADMIN_KEY, are not among them.
    'ANTHROPIC_(?!\\w*(KEY|SECRET))\\w+|ANTHROPIC_((FOUNDRY|AWS)_)?API_KEY|SLASH_COMMAND_TOOL_CHAR_BUDGET',
    'CLAUDE_CODE_(USE_\\w+|SKIP_\\w+_AUTH|CLIENT_\\w+|OAUTH_TOKEN|DISABLE_(NONESSENTIAL_TRAFFIC|1M_CONTEXT))',
    '(HTTPS?|NO)_PROXY|(https?|no)_proxy',
  ].join('|')})$`,
);

/** A cloud's own variables, and the names of the switches that make them matter. */
const CLOUDS: [variables: RegExp, chosenBy: RegExp][] = [
  [/^AWS_/, /^CLAUDE_CODE_USE_.*(BEDROCK|MANTLE|AWS)/],
  [/^(CLOUD_ML_|VERTEX_|GOOGLE_CLOUD_|GCLOUD_|CLOUDSDK_)/, /^CLAUDE_CODE_USE_.*(VERTEX|GOOGLE)/],
  [/^AZURE_/, /^CLAUDE_CODE_USE_.*FOUNDRY/],
];

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|HEADERS/;

/** What a service needs of this shell's environment. Only known names are carried, and never a secret. */
export function carriedEnvironment(context: Context, claude: string | undefined): Record<string, string> {
  const { env, paths } = context;
  const search = [...(env.PATH ?? '').split(delimiter), dirname(process.execPath)].filter((dir) => isAbsolute(dir));
  const claudeDir = env.CLAUDE_CONFIG_DIR;
  const entries = [
    ['HOME', paths.home],
    ['USER', userName(env)],
    ['PATH', unique(search).join(delimiter)],
    ['HARVEST_CLAUDE_BIN', claude],
    ['TZ', env.TZ],
    ['OPENCODE_DB', env.OPENCODE_DB],
    // The login's name in the keychain is a hash of this very text, a trailing slash included.
    ['CLAUDE_CONFIG_DIR', claudeDir && (isAbsolute(claudeDir) ? claudeDir : paths.claudeDir)],
    ...PATHS.map((name) => [name, env[name] && resolvePath(env[name], paths.home)]),
    ...routeOf(context).map((name) => [name, isSecret(name, env[name]) ? undefined : env[name]]),
  ];
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** Variables that this shell's model calls use, and that a service will not have because they hold a secret. */
export function withheldVariables(context: Context): string[] {
  const { env, settings } = context;
  const isUsed = (name: string): boolean => name !== 'ANTHROPIC_API_KEY' || settings.model.useApiKey;
  return routeOf(context).filter((name) => isUsed(name) && isSecret(name, env[name]));
}

/** The names in `env` that decide where a call goes, and who pays. `all` has the variables of the settings too. */
export function routeVariables(env: NodeJS.ProcessEnv, all = env): string[] {
  const clouds = CLOUDS.filter(([, chosenBy]) =>
    Object.keys(all).some((name) => chosenBy.test(name) && isOn(all[name])),
  );
  return Object.keys(env)
    .filter((name) => env[name] && (ROUTE.test(name) || clouds.some(([variables]) => variables.test(name))))
    .sort();
}

export function isSecret(name: string, value = ''): boolean {
  // The path of a key's file is none.
  if (SECRET_NAME.test(name)) return !(isAbsolute(value) && existsSync(value));
  // A user, a password or a query in an address. Vertex writes a model as `name@date`, which is none of them.
  return /:.*@|\?/.test(value) || (!/_ID$|_MODEL$/.test(name) && findSecrets(value).length > 0);
}

function routeOf({ env, paths }: Context): string[] {
  return routeVariables(env, effectiveEnvironment(env, claudeSettings(paths.claudeDir)));
}
