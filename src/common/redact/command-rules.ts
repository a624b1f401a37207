import { ARGUMENT, type Rule, type RuleSet } from './rule.js';
import { isLiteral, isUnwordlike } from './values.js';

/** In a JSON string, a command can also start after an escaped line end. */
const START = String.raw`(?:\b|(?<=\\[nt]))`;
const SAME_COMMAND = String.raw`\b[^\n|;&]{0,300}?\s`;
/** Commands that store whatever they are given as a secret. */
const STORES = String.raw`(?:secrets? (?:set|put|create)|env add|set-secret|(?:put|create|update)-secret(?:-value)?|put-parameter)\b`;

/** Programs, and the flag by which each takes a password. */
const PASSWORD_FLAGS: [string, string][] = [
  [String.raw`mysql\w{0,6}|mariadb|7z[az]?|(?:un)?rar`, '-p'],
  [
    String.raw`sshpass|(?:docker|podman|az|oc|registry) login|mongo\w{0,7}|twine upload|cypher-shell|security \w{3,6}-keychain`,
    String.raw`-p ?(?!\d{2,5}:\d)`,
  ],
  ['(?:redis|valkey)-cli', String.raw`(?:-a|--pass|(?:AUTH|auth)(?: [a-z]{1,20}(?= [^\s|;&>-]))?) +`],
  ['rabbitmqctl', String.raw`(?:add_user|change_password) \S{1,100} +`],
  ['mysqladmin', 'password +'],
  ['sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|security import', '-P +'],
  [String.raw`ldap[a-z]{3,6}|security add-\w{7,8}-password`, '-w +'],
  ['openssl (?:enc|aes)|nuget push', '-k +'],
  ['ssh-keygen', '-[NP] +'],
  ['keytool|jarsigner', '-(?:src|dest)?(?:store|key)pass +'],
  [STORES, '(?:-b +|--(?:body|value|secret-string)[ =])'],
];

const FLAGGED = PASSWORD_FLAGS.map(([programs, flag]) => `(?:${programs})${SAME_COMMAND}${flag}`).join('|');

const SOURCES = [
  `${START}(?:${FLAGGED})${ARGUMENT}`,
  String.raw`(?:^|\n|> )AUTH (?:[a-z]{1,20} )?([^\s"']+)(?=\r?\n|$)`,
  String.raw`(?:config(?:ure)?|secrets?) set [\w./:@-]{0,100}(?:[kK]ey|[tT]oken|[sS]ecret|[pP]assword|KEY|TOKEN|SECRET|PASSWORD)["']? (?!-)${ARGUMENT}`,
  String.raw`--from-literal[= ]["']?[\w.-]{1,80}=${ARGUMENT}`,
  `--(?:password-stdin|with-token) <<< ?${ARGUMENT}`,
  String.raw`htpasswd -\w{0,4}b\w{0,4} (?:[^\s|;&]{1,200} ){1,2}${ARGUMENT}`,
  String.raw`curl\b(?:[^\n|;&]|\\\n){0,300}?\s(?:-[a-zA-Z]{0,4}u ?|--user[ =]|--cert )["']?[^\s:"'[]{0,100}:([^\s"']+)`,
  String.raw`${START}(?:https?|xh)(?= )${SAME_COMMAND}(?:-a|--auth) ["']?[^\s:"'[]{1,100}:([^\s"']+)`,
  String.raw`smbclient${SAME_COMMAND}-U ?["']?[^\s%]{1,100}%([^\s"']+)`,
  String.raw`sqlplus (?:-\w )?\w{1,100}/([^\s"'@]+)`,
  String.raw`(?:echo (?:-n )?|printf (?:["']?%s["']? )?)["']?([^\s"'|]{1,200})(?=["']? ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|;&]{1,200} (?:--password-stdin|--with-token|${STORES})))`,
];

const RULES: Rule[] = [
  ...SOURCES.map((source): Rule => ({ kind: 'password', pattern: new RegExp(source, 'g'), accept: isLiteral })),
  { kind: 'token', pattern: /\blogin[ =]([\w.-]{24,200})/g, accept: (value) => /[a-f\d]{12}/.test(value) },
  { kind: 'password', pattern: /\brequirepass ["']?([^\s"']+)/g, accept: (it) => isLiteral(it) && isUnwordlike(it) },
];

const FLAG = / -(?:[a-zA-Z]{0,4}u|[pPaSU]|[bkwN] |-(?:user|auth|cert|password-stdin|with-token|from-literal|value))/;
const SUBCOMMAND =
  /secret|env add|login[ =]|passwd|storepass|keypass|requirepass|sqlplus|is-cli|ey-cli|AUTH |mqctl|mysqladmin|config set|gure set/;

/** Secrets that are known by the program that they are handed to. */
export const COMMAND_RULES: RuleSet = {
  trigger: { test: (text) => FLAG.test(text) || SUBCOMMAND.test(text) },
  rules: RULES,
};
