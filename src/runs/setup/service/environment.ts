import { delimiter, dirname, isAbsolute } from 'node:path';
import { unique } from '../../../common/collections.js';
import { resolvePath } from '../../../common/paths.js';
import { findSecrets } from '../../../common/redact/redact.js';
import type { Context } from '../../../store/context.js';

/** Variables that move a folder or file that we, or claude, use. */
const PATHS = [
  'HARVEST_HOME',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'GEMINI_CLI_HOME',
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'GOOGLE_APPLICATION_CREDENTIALS',
];

/** Variables that choose the endpoint, the model or the way there. */
const ROUTE = new RegExp(
  `^(${[
    'ANTHROPIC_(\\w+_)?(BASE_URL|MODEL|PROJECT_ID|RESOURCE)',
    'CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY)|SKIP_\\w+_AUTH|DISABLE_NONESSENTIAL_TRAFFIC)',
    'AWS_(REGION|DEFAULT_REGION|PROFILE)|CLOUD_ML_REGION',
    '(HTTPS?|NO)_PROXY|(https?|no)_proxy',
  ].join('|')})$`,
);

const CREDENTIAL =
  /^(ANTHROPIC_(AUTH_TOKEN|CUSTOM_HEADERS|FOUNDRY_API_KEY)|CLAUDE_CODE_OAUTH_TOKEN|AWS_BEARER_TOKEN_BEDROCK)$/;

/** What a service needs of this shell's environment. Only known names are carried, and never a secret. */
export function carriedEnvironment({ env, paths }: Context, claude: string | undefined): Record<string, string> {
  const search = [...(env.PATH ?? '').split(delimiter), dirname(process.execPath)].filter((dir) => isAbsolute(dir));
  const entries = [
    ['HOME', paths.home],
    ['PATH', unique(search).join(delimiter)],
    ['HARVEST_CLAUDE_BIN', claude],
    ['TZ', env.TZ],
    ['OPENCODE_DB', env.OPENCODE_DB],
    ...PATHS.map((name) => [name, env[name] && resolvePath(env[name], paths.home)]),
    ...routeVariables(env).map((name) => [name, holdsSecret(env[name]) ? undefined : env[name]]),
  ];
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** Variables that this shell's model calls use, and that a service will not have because they hold a secret. */
export function withheldVariables({ env, settings }: Context): string[] {
  const isWithheld = (name: string): boolean =>
    CREDENTIAL.test(name) ||
    (name === 'ANTHROPIC_API_KEY' && settings.model.useApiKey) ||
    (name === 'AWS_SECRET_ACCESS_KEY' && Boolean(env.CLAUDE_CODE_USE_BEDROCK)) ||
    (ROUTE.test(name) && holdsSecret(env[name]));
  return Object.keys(env).filter((name) => env[name] && isWithheld(name));
}

export function routeVariables(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env)
    .filter((name) => ROUTE.test(name) && env[name])
    .sort();
}

function holdsSecret(value = ''): boolean {
  // A user, a password or a query in an address. Vertex writes a model as `name@date`, which is none of them.
  return /:.*@|\?/.test(value) || findSecrets(value).length > 0;
}
