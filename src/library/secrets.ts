import { secretLines } from '../common/redact/stored.js';
import type { Context } from '../store/context.js';
import { getFact, setFact } from '../store/facts.js';
import { redactStored } from '../store/redact-stored.js';
import type { Skill } from './folder.js';
import { isPublished, type Library, readLibrary } from './library.js';

const WERE_EXPOSED = 'secrets-exposed';

/** The file and line of each secret in a skill. It never gives the value. */
export function secretsIn({ path, text }: Pick<Skill, 'path' | 'text'>): string[] {
  return secretLines(text).map(({ line }) => `${path}, line ${line}`);
}

/** Of the published skills that were written here. An example in someone else's skill is not ours to judge. */
export function exposedSecrets({ skills }: Library): string[] {
  return skills.filter((skill) => skill.ours && isPublished(skill)).flatMap(secretsIn);
}

/** For the night. Every change to such a skill copies its secret into the journal, so that is cleaned again too. */
export function reportSecrets(context: Context): void {
  const { db, paths, dryRun, reporter } = context;
  const places = exposedSecrets(readLibrary(context));
  for (const place of places) reporter.say(`${place} holds a secret. Take it out, and change it where it is used.`);
  if (!dryRun && (places.length > 0 || getFact(db, WERE_EXPOSED))) redactStored(db, paths);
  setFact(db, WERE_EXPOSED, places.length > 0 || undefined);
}
