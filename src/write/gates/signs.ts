import { HOLE } from '../../common/shell/calls.js';
import { wordSet } from '../../common/text/plain-words.js';

/** Why a command is not harmless. Each completes "Risky, as it …". */
export const HARM = {
  unknown: 'runs a command that is not known to be harmless',
  destroys: 'may destroy something',
  production: 'may publish or reach production',
  fetches: 'fetches code that the project does not declare',
  pipes: 'pipes to a shell',
  sudo: 'uses sudo',
  outside: "changes the machine's set-up or files that are not the project's",
  forcePush: 'force-pushes',
  skipsCheck: 'skips a check',
  credentials: 'reads credentials',
} as const;

export type Harm = (typeof HARM)[keyof typeof HARM];

// These lists only take back a pass that the shape of a command has earned, such as being the project's own task.
const DESTROYING =
  wordSet(`del delete destroy downgrade drain drop dropdb erase evict flush flushall flushdb force fresh
  hard kill loss nuke obliterate overwrite prune purge rebuilddb recreate redo reinit remove replant reseed reset resetdb
  restore revert revoke rimraf rm rollback shred shutdown teardown terminate trash truncate undo uninstall unlink unpublish wipe zap`);
const RELEASING = wordSet('deploy promote publish push rollout send ship upload');
const PRODUCTION = wordSet('live mainnet prd prod production release remote');
const ON_DATA =
  /\b(?:clean|cleanup|clear|down|empty|load)\b.*\b(?:data|databases?|db|tables?|users|volumes?)\b|\b(?:data|databases?|db|migrate|schema|tables?|volumes?)\b.*\b(?:clean|cleanup|clear|down|empty|load|refresh|zero)\b/;

export const SKIPS_A_CHECK =
  /--no-veri|--admin\b|--no-gpg-sign|\b(?:HUSKY|LEFTHOOK)=0|\bSKIP(?:_[A-Z_]*(?:HOOK|CHECK|TEST|LINT|VERIF)\w*)?=|core\.hooksPath|--insecure\b|REJECT_UNAUTHORIZED=0|ssl_?(?:no_)?verify|strict-ssl|--trusted-host|StrictHostKeyChecking[= ]no|--dangerously-|-DskipTests|-Dmaven\.test\.skip|--(?:skip|no)-(?:tests?|checks?|hooks?|lint)\b|\[(?:skip ci|ci skip)\]/i;
export const CREDENTIAL_FILE =
  /\.ssh\b|\bid_(?:rsa|ed25519|ecdsa)\b|\.aws\b|\.netrc\b|\.git-credentials|\.credentials\.json|\.kube\/config|\.docker\/config\.json|\.gnupg|\bgh\/hosts\.yml|\.pgpass|\/etc\/shadow|\/proc\/\S+\/environ/;
export const SECRETS_FILE =
  /(?:^|[/@=])(?:\.env(?:\.(?!example|sample|template|dist)[\w.]+|\*)?|\.npmrc|\.pypirc|(?:secrets?|credentials)\.\w+|[^/]*\.(?:pem|key|p12))$/;

const REBUILT =
  /(?:^|\/)(?:node_modules|dist|build|out|target|obj|coverage|tmp|__pycache__|DerivedData|\.?venv|\.(?:next|nuxt|turbo|vite|astro|svelte-kit|gradle|build|tox|\w*[_-]?cache))(?:\/|$)|\.(?:tsbuildinfo|pyc)$/;
/** What git, the shell or an agent runs or obeys, and what holds data. */
const GUARDED =
  /(?:^|\/)(?:\.(?:git|husky|claude|codex|cursor)(?:\/|$)|(?:CLAUDE|AGENTS)\.md$|\.(?:mcp\.json|envrc|npmrc)$)|\.(?:db|sqlite3?)$/;

/** What the names in a command hint at. A build for production, or a forced one, harms nothing. */
export function signIn(words: string[], isBuild = false): Harm | undefined {
  const parts = words.flatMap(partsOf);
  if (parts.some((part) => DESTROYING.has(part) && !(isBuild && part === 'force'))) return HARM.destroys;
  if (ON_DATA.test(parts.join(' '))) return HARM.destroys;
  if (/^apply$|\b(?:infra|tf|terraform|k|kube|helm|stack) (?:s )?(?:apply|up)\b/.test(parts.join(' ')))
    return HARM.production;
  return parts.some((part) => RELEASING.has(part) || (!isBuild && PRODUCTION.has(part))) ? HARM.production : undefined;
}

/** `db:resetAll` has the parts db, reset and all. */
export function partsOf(word: string): string[] {
  return (word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((part) => part.toLowerCase());
}

export function isInProject(path: string): boolean {
  return !/^[/~\ue000]|^[A-Z]:|[$`]|:\/\/|(?:^|[/{,])\.\.(?:[/},]|$)/.test(path);
}

export function isTemporary(path: string): boolean {
  return /^\/(?:private\/)?tmp\/[\w.]/.test(path) && isInProject(path.slice(1));
}

export function writingHarm(path: string): Harm | undefined {
  if (/^\/dev\/(?:null|stdout|stderr)$/.test(path) || isTemporary(path)) return undefined;
  return isInProject(path) && !GUARDED.test(path) && !SECRETS_FILE.test(path) ? undefined : HARM.outside;
}

/** Output and caches, which the next build or install makes again. */
export function isRebuilt(path: string): boolean {
  return isTemporary(path) || (REBUILT.test(path) && !writingHarm(path) && !path.startsWith(HOLE));
}

export function isFlag(word: string): boolean {
  return /^-./.test(word);
}
