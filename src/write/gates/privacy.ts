import { unique } from '../../common/collections.js';
import { findSecrets, HOME_PATH } from '../../common/redact/redact.js';

/** The problems name kinds and never values, because they are stored and sent back to the model. */
export function privacyProblems(text: string, home: string): string[] {
  const problems = secretProblems(text);
  if (text.search(HOME_PATH) >= 0 || (home.length > 1 && text.includes(`${home}/`))) {
    problems.push('It holds a home path. Use a path relative to the project.');
  }
  return problems;
}

export function secretProblems(text: string): string[] {
  const problems = unique(findSecrets(text).map(({ kind }) => `It holds something private (${kind}). Remove it.`));
  return text.includes('[REDACTED') ? [...problems, 'It holds a [REDACTED] token. Use a <placeholder>.'] : problems;
}
