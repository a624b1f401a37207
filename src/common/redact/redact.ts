import { CONTEXT_RULES } from './context-rules.js';
import { aroundLabels, LOOSE_RULES } from './loose-rules.js';
import type { RuleSet } from './rule.js';
import { EMAIL_RULES, KEY_BLOCK_RULES, RANDOM_RULES, VENDOR_RULES } from './shape-rules.js';

/** Raise it when the rules find more: what is stored is then cleaned again. */
export const REDACTION_VERSION = 2;

// The rules that know most about a secret come first, so that it gets the most telling token.
const RULE_SETS: RuleSet[] = [
  KEY_BLOCK_RULES,
  VENDOR_RULES,
  ...CONTEXT_RULES,
  EMAIL_RULES,
  RANDOM_RULES,
  ...LOOSE_RULES,
];
const SECRET_SETS = RULE_SETS.filter((set) => set !== EMAIL_RULES);
const MAX_SEARCHED_AGAIN = 300;
const ONLY_TOKENS = /^(?:\[REDACTED:[a-z-]+\])+$/;

/** Also in the form that Claude Code gives its log folders, `-Users-name-…`. */
export const HOME_PATH =
  /(?<![\w.~>-])(?:\/(?:Users|home)\/[\w.-]+|\/root(?=\/)|-(?:Users|home)-[\w.-]+)|\b[A-Z]:[\\/]+Users[\\/]+[\w.-]+/g;

/** Replaces each secret and e-mail address with a token such as `[REDACTED:github-token]`. Idempotent. */
export function redact(text: string): string {
  return replaceSecrets(text, RULE_SETS);
}

/** Leaves e-mail addresses, for text that may be the person's own. */
export function redactSecrets(text: string): string {
  return replaceSecrets(text, SECRET_SETS);
}

/** What `redact` would replace. The values are left out, so the result is safe to show. */
export function findSecrets(text: string): { kind: string }[] {
  const found: { kind: string }[] = [];
  replaceSecrets(text, RULE_SETS, (kind) => found.push({ kind }));
  return found;
}

function replaceSecrets(original: string, sets: RuleSet[], onFound?: (kind: string) => void): string {
  let text = original;
  const labelled = aroundLabels(text);
  for (const { trigger, rules, isLabelled } of sets) {
    if (isLabelled ? !labelled || !trigger.test(labelled) : !trigger.test(text)) continue;
    for (const { kind, pattern, accept } of rules) {
      let result = '';
      let copied = 0;
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        const secret = match.findLast((group) => group !== undefined) ?? '';
        const start = pattern.lastIndex - secret.length;
        if (ONLY_TOKENS.test(secret)) continue;
        if (accept?.(secret, match) === false) {
          // An innocent value may hold a secret of its own, as in `key: "password=…"`.
          if (start > match.index && secret.length <= MAX_SEARCHED_AGAIN) pattern.lastIndex = start;
          continue;
        }
        const name = typeof kind === 'string' ? kind : kind(match);
        result += `${text.slice(copied, start)}[REDACTED:${name}]`;
        copied = pattern.lastIndex;
        onFound?.(name);
      }
      if (copied > 0) text = result + text.slice(copied);
    }
  }
  return text;
}

/** For text that is stored or sent although it may not have passed the privacy gate. */
export function withoutPrivateText(text: string): string {
  return redact(text).replace(HOME_PATH, '~');
}
