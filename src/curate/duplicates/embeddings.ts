import { z } from 'zod';
import { messageOf } from '../../common/errors.js';
import { redact } from '../../common/redact/redact.js';
import { openingOf, type SkillText } from '../../common/similarity/fingerprint.js';
import { type Meanings, nearest } from '../../common/similarity/look-alikes.js';
import { cut } from '../../common/text/cut.js';
import { digest } from '../../common/text/hash.js';
import type { Context } from '../../store/context.js';
import { getEmbedding, putEmbedding } from '../../store/duplicates.js';
import type { Settings } from '../../store/settings/schema.js';

type Endpoint = NonNullable<Settings['duplicates']['embeddings']>;

const BATCH = 32;
const TEXT_CHARACTERS = 2000;
const TIMEOUT_MS = 60_000;

const reply = z.object({ data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()).min(1) })) });

/** What the configured embeddings endpoint makes of the skills. Nothing when there is none, or when it fails. */
export async function meaningsOf(context: Context, skills: SkillText[]): Promise<Meanings | undefined> {
  const { embeddings: endpoint, threshold } = context.settings.duplicates;
  if (!endpoint || skills.length < 2) return undefined;
  let vectors: Float32Array[];
  try {
    vectors = await vectorsOf(context, endpoint, skills.map(textOf));
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    context.reporter.say(
      `No embeddings from ${new URL(endpoint.url).host} (duplicates.embeddings): ${cause}. Comparing by words alone.`,
    );
    return undefined;
  }
  // Each model has its own range of cosines. This power takes its threshold to ours, and leaves 0 and 1 in place.
  const power = Math.log(threshold) / Math.log(endpoint.threshold);
  const cosine = (a: number, b: number): number => dot(vectors[a] as Float32Array, vectors[b] as Float32Array);
  const cosinesWith = (own: number): Float32Array => Float32Array.from(vectors, (_, other) => cosine(own, other));
  return {
    neighbours: vectors.map((_, own) => nearest(cosinesWith(own), own)),
    likeness: (a, b) => Math.min(1, Math.max(0, cosine(a, b))) ** power,
  };
}

function textOf({ name, description, body }: SkillText): string {
  return cut(`${name}\n${redact(description)}\n${openingOf(redact(body))}`, TEXT_CHARACTERS);
}

async function vectorsOf(context: Context, endpoint: Endpoint, texts: string[]): Promise<Float32Array[]> {
  const entries = texts.map((text) => {
    const key = digest(`${endpoint.url}\n${endpoint.model}\n${text}`, 32);
    return { key, text, vector: getEmbedding(context.db, key) };
  });
  const missing = entries.filter(({ vector }) => !vector);
  if (missing.length > 0 && context.dryRun) throw new Error('a dry run sends nothing');
  for (let start = 0; start < missing.length; start += BATCH) {
    context.reporter.progress(`Embedding skills: ${start} of ${missing.length}`);
    const batch = missing.slice(start, start + BATCH);
    const vectors = await request(
      endpoint,
      context.env,
      batch.map(({ text }) => text),
    );
    batch.forEach((entry, place) => {
      entry.vector = vectors[place] as Float32Array;
      putEmbedding(context.db, entry.key, entry.vector);
    });
  }
  const vectors = entries.map(({ vector }) => vector as Float32Array);
  if (new Set(vectors.map(({ length }) => length)).size > 1) throw new Error('its vectors differ in length');
  return vectors;
}

/** Vectors of unit length, in the order of `input`. */
async function request(endpoint: Endpoint, env: NodeJS.ProcessEnv, input: string[]): Promise<Float32Array[]> {
  const { url, model, keyVariable } = endpoint;
  const key = keyVariable && env[keyVariable]?.trim();
  if (keyVariable && !key) throw new Error(`the variable ${keyVariable} is not set`);
  const address = new URL(url);
  address.pathname = address.pathname.replace(/(\/embeddings)?\/?$/, '/embeddings');
  const response = await fetch(address, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model, input }),
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`it answered with status ${response.status}`);
  const data = reply.safeParse(await response.json().catch(() => undefined)).data?.data;
  if (data?.length !== input.length) throw new Error('its answer is not one embedding for each text');
  return data
    .sort((a, b) => a.index - b.index)
    .map(({ embedding }) => {
      const length = Math.hypot(...embedding) || 1;
      return Float32Array.from(embedding, (value) => value / length);
    });
}

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let place = 0; place < a.length; place++) total += (a[place] as number) * (b[place] as number);
  return total;
}
