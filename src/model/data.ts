const TAGS = ['evidence', 'draft', 'current-skill', 'problems', 'profile', 'known', 'already-told'] as const;
const ANY_TAG = new RegExp(`<(?=\\s*/?\\s*(?:${TAGS.join('|')})\\b)`, 'gi');

/** Marks text as data for the model. Nothing inside can close the mark or open another. */
export function asData(tag: (typeof TAGS)[number], text: string): string {
  return `<${tag}>\n${text.trim().toWellFormed().replace(ANY_TAG, '‹')}\n</${tag}>`;
}
