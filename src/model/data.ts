const TAGS = ['evidence', 'draft', 'current-skill', 'problems', 'profile', 'known', 'already-told'] as const;
/** These often begin a placeholder, as in `<skill-name>`, so only the whole mark is defused. */
const WORDS = ['failure-types', 'listing', 'skill', 'conversation', 'suspicion', 'failure', 'case', 'tried'] as const;
const ANY_TAG = new RegExp(`<(?=\\s*/?\\s*(?:(?:${TAGS.join('|')})\\b|(?:${WORDS.join('|')})\\s*>))`, 'gi');

/** Marks text as data for the model. Nothing inside can close the mark or open another. */
export function asData(tag: (typeof TAGS | typeof WORDS)[number], text: string): string {
  return `<${tag}>\n${text.trim().toWellFormed().replace(ANY_TAG, '‹')}\n</${tag}>`;
}
