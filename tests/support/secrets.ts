import { createHash } from 'node:crypto';

// Every value is put together at run time, so that the repository holds nothing that looks like a credential.
const bytes = (seed) => Buffer.concat([1, 2, 3].map((part) => createHash('sha512').update(`${seed}${part}`).digest()));
const mixed = (seed, length) => bytes(seed).toString('base64').replace(/\W/g, '').slice(0, length);
const hex = (seed, length) => bytes(seed).toString('hex').slice(0, length);
const password = (seed) => `plum${hex(seed, 4)}Tree7`;
const fence = (edge) => `-----${edge} RSA ${'PRIVATE'} KEY-----`;

const shaped = (kind, prefix, body) => ({ kind, value: body, text: prefix + body });
const placed = (kind, value, place) => ({ kind, value, text: place(value) });

/** Put `text` into a log; `value` must then appear nowhere. `kind` is the token that replaces it. */
export const plantedSecrets = [
  shaped('anthropic-key', 'sk-ant-api03-', mixed('a', 90)),
  shaped('openai-key', 'sk-proj-', mixed('b', 48)),
  shaped('github-token', 'ghp_', mixed('c', 36)),
  shaped('github-token', 'github_pat_', mixed('d', 82)),
  shaped('gitlab-token', 'glpat-', mixed('e', 20)),
  shaped('aws-access-key', 'AKIA', mixed('f', 16).toUpperCase()),
  shaped('google-api-key', 'AIza', mixed('g', 35)),
  shaped('google-oauth-token', 'ya29.', mixed('h', 60)),
  shaped('slack-token', 'xoxb-', `1234567890-${mixed('i', 24)}`),
  shaped('stripe-key', 'sk_live_', mixed('j', 24)),
  shaped('webhook-secret', 'whsec_', mixed('k', 32)),
  shaped('npm-token', 'npm_', mixed('l', 36)),
  shaped('pypi-token', 'pypi-Ag', mixed('m', 70)),
  shaped('huggingface-token', 'hf_', mixed('n', 34)),
  shaped('sendgrid-key', 'SG.', `${mixed('o', 22)}.${mixed('p', 43)}`),
  shaped('twilio-key', 'SK', hex('q', 32)),
  shaped('digitalocean-token', 'dop_v1_', hex('r', 64)),
  shaped('shopify-token', 'shpat_', hex('s', 32)),
  shaped('docker-token', 'dckr_pat_', mixed('t', 27)),
  shaped('vault-token', 'hvs.', mixed('u', 24)),
  shaped('telegram-token', '123456789:AA', mixed('v', 33)),
  shaped('jwt', 'eyJ', `${mixed('w', 20)}.eyJ${mixed('x', 40)}.${mixed('y', 43)}`),
  shaped('webhook-url', 'https://hooks.slack.com/services/', `T0000/B0000/${mixed('z', 24)}`),
  shaped('high-entropy', '', mixed('A', 44)),
  placed('private-key', mixed('B', 64), (v) => `${fence('BEGIN')}\n${v}\n${mixed('C', 20)}\n${fence('END')}`),
  placed('url-password', password('D'), (v) => `postgres://app:${v}@db.example.com:5432/app`),
  placed('url-signature', hex('E', 40), (v) => `https://files.example.com/a.zip?sig=${v}`),
  placed('authorization', hex('F', 24), (v) => `curl -H "Authorization: Bearer ${v}" localhost`),
  placed('cookie', hex('G', 26), (v) => `curl -H 'Cookie: theme=dark; sid=${v}' localhost`),
  placed('api-key', hex('H', 32), (v) => `curl -H "x-api-key: ${v}" localhost`),
  placed('api-key', `${mixed('I', 19)}/${mixed('J', 20)}`, (v) => `AWS_SECRET_ACCESS_KEY=${v}`),
  placed('secret', password('K'), (v) => `{"client_secret": "${v}"}`),
  placed('token', hex('L', 20), (v) => `deploy --token=${v}`),
  placed('password', password('M'), (v) => `DB_PASSWORD=${v}`),
  placed('password', password('N'), (v) => `Server=db;User Id=sa;Password=${v};`),
  placed('password', password('O'), (v) => `deploy --password ${v}`),
  placed('password', password('P'), (v) => `mysql -u root -p${v} shop`),
  placed('password', password('Q'), (v) => `curl -u admin:${v} localhost`),
  placed('password', password('R'), (v) => `sshpass -p ${v} ssh build`),
  placed('password', password('S'), (v) => `my password is ${v}`),
  placed('password', password('T'), (v) => `数据库密码是${v}，请连接`),
  placed('email', `someone.${hex('U', 4)}@example.com`, (v) => `write to ${v}`),
];
