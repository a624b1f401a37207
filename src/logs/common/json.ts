/** An object from someone else's log. Nothing about its fields is trusted, so they are read through the functions here. */
export type Fields = Record<string, unknown>;

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

/** The first value that is a string with something in it. */
export function stringOf(...values: unknown[]): string {
  return values.find((value): value is string => typeof value === 'string' && value !== '') ?? '';
}

/** A message's content, which agents write either as a string or as parts that have a `text`. */
export function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts
    .map((part) => stringOf(part, fieldsOf(part).text))
    .filter(Boolean)
    .join('\n');
}

/** Epoch milliseconds, from those or from an ISO time. */
export function timeOf(value: unknown): number | undefined {
  if (typeof value !== 'number' && typeof value !== 'string') return undefined;
  return new Date(value).getTime() || undefined;
}
