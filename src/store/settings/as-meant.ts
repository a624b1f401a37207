import { z } from 'zod';

type Fields = Record<PropertyKey, unknown>;

const SWITCHES = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

/** Respells, in `data` itself, what can mean only one thing: `Writer: Offline`, a number in quotes, `yes` for true. */
export function parseAsMeant<Value>(schema: z.ZodType<Value>, data: unknown): z.ZodSafeParseResult<Value> {
  for (;;) {
    const result = schema.safeParse(data);
    // A mended key brings what is below it into view.
    if (!result.error?.issues.filter((issue) => respell(issue, schema, data)).length) return result;
  }
}

/** The keys that may stand at a path. */
export function keysOf(schema: z.ZodType, path: PropertyKey[]): string[] {
  return keysAt(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), path);
}

function keysAt(schema: z.core.JSONSchema.BaseSchema, [key, ...rest]: PropertyKey[]): string[] {
  if (key === undefined) return Object.keys(schema.properties ?? {});
  const inner = typeof key === 'number' ? schema.items : schema.properties?.[String(key)];
  return typeof inner === 'object' && !Array.isArray(inner) ? keysAt(inner, rest) : [];
}

function respell(issue: z.core.$ZodIssue, schema: z.ZodType, data: unknown): boolean {
  if (issue.code === 'unrecognized_keys') {
    const [fields, known] = [fieldsAt(data, issue.path), keysOf(schema, issue.path)];
    return issue.keys.filter((key) => fields && rename(fields, key, known)).length > 0;
  }
  const [parent, key = ''] = [fieldsAt(data, issue.path.slice(0, -1)), issue.path.at(-1)];
  const typed = parent?.[key];
  const meant = typeof typed === 'string' ? valueMeant(issue, plain(typed)) : undefined;
  if (!parent || meant === undefined || meant === typed) return false;
  parent[key] = meant;
  return true;
}

function rename(fields: Fields, key: string, known: string[]): boolean {
  const bare = (name: string): string => plain(name).replace(/[_-]/g, '');
  const meant = known.find((name) => bare(name) === bare(key));
  if (meant === undefined || meant in fields || !(key in fields)) return false;
  fields[meant] = fields[key];
  delete fields[key];
  return true;
}

function valueMeant(issue: z.core.$ZodIssue, typed: string): unknown {
  if (issue.code === 'invalid_value') return issue.values.find((value) => plain(String(value)) === typed);
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.expected === 'boolean') return SWITCHES.get(typed);
  return issue.expected === 'number' && /^\d+(?:\.\d+)?$/.test(typed) ? Number(typed) : undefined;
}

function fieldsAt(data: unknown, path: PropertyKey[]): Fields | undefined {
  const found = path.reduce((inner, key) => (inner as Fields | undefined)?.[key], data);
  return typeof found === 'object' && found !== null ? (found as Fields) : undefined;
}

function plain(text: string): string {
  return text.normalize('NFKC').trim().toLowerCase();
}
