const TAGS = /<(?=\s*\/?\s*(?:evidence|draft|current-skill|problems|profile)\b)/gi;

/** Marks text as data for the model. Nothing inside can close the mark or open another. */
export function asData(tag: 'evidence' | 'draft' | 'current-skill' | 'problems' | 'profile', text: string): string {
  return `<${tag}>\n${text.trim().toWellFormed().replace(TAGS, '‹')}\n</${tag}>`;
}
