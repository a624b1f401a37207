import { readFileSync } from 'node:fs';
import { packageFile } from '../files.js';

/** The text of `prompts/<name>.md`. */
export function promptFile(name: string): string {
  return readFileSync(packageFile(`prompts/${name}.md`), 'utf8');
}
