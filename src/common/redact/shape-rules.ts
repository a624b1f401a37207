import { isShortRandom } from './loose-rules.js';
import type { RuleSet } from './rule.js';
import { looksRandom } from './values.js';

const KEY_LABEL = '[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
// Keys inside JSON and .env files have their line breaks written as `\n`.
const BREAKS = String.raw`(?:\s|\\{1,2}[rn]){1,12}`;
const KEY_LINE = String.raw`(?:[A-Za-z0-9+/=]{16}[A-Za-z0-9+/=]*|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100})`;

export const KEY_BLOCK_RULES: RuleSet = {
  trigger: /PRIVATE KEY/,
  rules: [
    `-----BEGIN ${KEY_LABEL}(?:[^-]|-(?!----)){1,16000}-----END ${KEY_LABEL}`,
    // Cut short, as by `head`.
    `-----BEGIN ${KEY_LABEL}(?:(?:${BREAKS})?${KEY_LINE}){1,400}(?:${BREAKS}[A-Za-z0-9+/=]{1,15}$)?`,
    // Without its start, as from `tail`.
    `(?<![A-Za-z0-9+/=])(?:[A-Za-z0-9+/=]{60,80}${BREAKS}){1,60}(?:[A-Za-z0-9+/=]{1,59}${BREAKS})?-----END ${KEY_LABEL}`,
  ].map((source) => ({ kind: 'private-key', pattern: new RegExp(source, 'g') })),
};

const VENDOR_SHAPES: Record<string, RegExp> = {
  'anthropic-key': /sk-ant-[\w-]{16,}/,
  'openrouter-key': /sk-or-v1-\w{20,}/,
  'openai-key': /sk-(?:(?:proj|svcacct|admin)-[\w-]{16,}|[A-Za-z0-9]{20,})/,
  'github-token': /gh[pousr]_\w{20,}|github_pat_\w{20,}/,
  'gitlab-token': /gl(?:pat|ptt|dt|rt|cbt|oas)-[\w-]{16,}(?:\.\w\w\.\w{9})?/,
  'aws-access-key': /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
  'google-api-key': /AIza[\w-]{30,}/,
  'google-oauth-token': /ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1\/\/0[\w-]{30,}/,
  'slack-token': /(?:xox[abceoprs]|xapp)-[\w-]{10,}/,
  'stripe-key': /[sr]k_(?:live|test)_\w{16,}/,
  'webhook-secret': /whsec_[\w+/=]{20,}/,
  'npm-token': /npm_[A-Za-z0-9]{30,}/,
  'pypi-token': /pypi-Ag[\w-]{30,}/,
  'rubygems-key': /rubygems_[a-f0-9]{40,}/,
  'huggingface-token': /hf_[A-Za-z0-9]{30,}/,
  'groq-key': /gsk_[A-Za-z0-9]{30,}/,
  'xai-key': /xai-[A-Za-z0-9]{30,}/,
  'perplexity-key': /pplx-[A-Za-z0-9]{30,}/,
  'replicate-token': /r8_[A-Za-z0-9]{30,}/,
  'sendgrid-key': /SG\.[\w-]{16,40}\.[\w-]{16,}/,
  'mailgun-key': /key-[a-f0-9]{32}\b/,
  'mailchimp-key': /[a-f0-9]{32}-us\d{1,2}\b/,
  'twilio-key': /SK[a-f0-9]{32}\b/,
  'digitalocean-token': /do[opr]_v1_[a-f0-9]{40,}/,
  'shopify-token': /shp(?:at|ca|pa|ss)_[A-Fa-f0-9]{32,}/,
  'square-token': /sq0(?:atp|csp)-[\w-]{20,}/,
  'docker-token': /dckr_(?:pat|oat)_[\w-]{20,}/,
  'vault-token': /hv[sbr]\.[\w-]{20,}/,
  'doppler-token': /dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}/,
  'linear-key': /lin_(?:api|oauth)_\w{30,}/,
  'notion-token': /(?:ntn|secret)_[A-Za-z0-9]{40,}/,
  'supabase-key': /sbp_[a-f0-9]{40,}|sb_secret_[\w-]{20,}/,
  'databricks-token': /dapi[a-f0-9]{32}(?:-\d)?\b/,
  'atlassian-token': /ATATT[\w=-]{30,}/,
  'sentry-token': /sntry[su]_[\w+/=]{30,}/,
  'grafana-token': /gl(?:sa|c)_[\w+/=]{30,}/,
  'postman-key': /PMAK-[a-f0-9-]{40,}/,
  'figma-token': /figd_[\w-]{30,}/,
  'netlify-token': /nfp_[A-Za-z0-9]{30,}/,
  'tailscale-key': /tskey-[a-z]{3,8}-[\w-]{20,}/,
  'age-key': /AGE-SECRET-KEY-1[A-Z0-9]{40,}/,
  'telegram-token': /(?:bot)?\d{8,12}:AA[\w-]{30,}/,
  'discord-token': /[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/,
  jwt: /eyJ(?<![_-]eyJ)[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+){0,3}/,
  'webhook-url':
    /https:\/\/(?:hooks\.slack\.com|hooks\.zapier\.com|discord(?:app)?\.com\/api\/webhooks|[\w-]{1,60}\.webhook\.office\.com)\/[\w/@-]{16,}/,
};
// A token may also follow `_`, a written-out `\n` or a URL's `%3D`. The look ahead spares short words the long list.
const TOKEN_START = String.raw`(?<![A-Za-z0-9](?<!\\[nt]|%3D))(?=${String.raw`[\w.:/-]`.repeat(15)})`;
const LONGEST_TOKEN = 20_000;
const VENDOR_KINDS = Object.keys(VENDOR_SHAPES);
const ANY_VENDOR_SHAPE = Object.values(VENDOR_SHAPES)
  .map(({ source }) => `(${source.replaceAll(',}', `,${LONGEST_TOKEN}}`)})`)
  .join('|');

// Each starts at a rare character. Written out, a repeat lets the engine skip ahead.
const LONG_WITH_DIGIT = new RegExp(String.raw`\d[\w-]{0,15}(?<=${String.raw`[\w-]`.repeat(16)})`);
const LONG_WITHOUT = new RegExp(`[_.A-]${'[A-Za-z]'.repeat(15)}`);

export const VENDOR_RULES: RuleSet = {
  trigger: { test: (text) => LONG_WITH_DIGIT.test(text) || LONG_WITHOUT.test(text) },
  rules: [
    {
      kind: (match) => VENDOR_KINDS[match.findLastIndex(Boolean) - 1] ?? 'secret',
      pattern: new RegExp(`${TOKEN_START}(?:${ANY_VENDOR_SHAPE})`, 'g'),
    },
  ],
};

const FILE_ENDING = /\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|tgz|service|socket|timer|md|txt|ya?ml)$/i;
const REMOTE_COMMAND = /\b(?:ssh|ssh-copy-id|scp|sftp|rsync|mosh) (?:-\w+ (?:[^\s-]\S* )?)*$/;

export const EMAIL_RULES: RuleSet = {
  trigger: /@\w[\w-]{0,62}\./,
  rules: [
    {
      kind: 'email',
      pattern:
        /(?<![\wÀ-ɏ%+]|[\wÀ-ɏ][.-])[\wÀ-ɏ][\wÀ-ɏ.%+-]{0,63}@(?:[A-Za-z0-9][\w-]{0,62}\.){1,8}[A-Za-z]{2,24}(?![\w-]|\.\w)/g,
      accept: (address, { input, index }) =>
        !/^git@|@v?\d+\.\d/.test(address) &&
        !FILE_ENDING.test(address) &&
        // A login on a server, as in `ssh deploy@host`, `deploy@host:/srv` or `https://user@host`.
        !/^:[/~]/.test(input.slice(index + address.length, index + address.length + 2)) &&
        !input.endsWith('://', index) &&
        !REMOTE_COMMAND.test(input.slice(Math.max(0, index - 60), index)),
    },
  ],
};

export const RANDOM_RULES: RuleSet = {
  // Jumps that random text is full of, and that are rare in words and paths.
  trigger: /[A-Z](?:\d|[a-z][A-Z])|\d[A-Z]/,
  rules: [
    {
      kind: 'high-entropy',
      pattern: new RegExp(`${String.raw`[\w+/-]`.repeat(16)}+={0,2}`, 'g'),
      accept: (value, match) => (value.length < 32 ? isShortRandom(value, match) : looksRandom(value)),
    },
    // One random part of a path or URL.
    { kind: 'high-entropy', pattern: /\/([\w-]{32}[\w-]*)/g, accept: looksRandom },
  ],
};
