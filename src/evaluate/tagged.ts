const TAGS = [
  'failure-types',
  'listing',
  'skill',
  'conversation',
  'suspicion',
  'failure',
  'case',
  'evidence',
  'tried',
] as const;
const ANY_TAG = new RegExp(`<(?=\\s*/?\\s*(?:${TAGS.join('|')}|profile)\\s*>)`, 'gi');

/** Marks text as data for the model, in a way that nothing inside can close. Empty text gives nothing. */
export function tagged(tag: (typeof TAGS)[number], text: string | undefined): string {
  return text ? `<${tag}>\n${text.trim().replace(ANY_TAG, '‹')}\n</${tag}>` : '';
}
