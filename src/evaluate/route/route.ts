import type { Problem } from '../../library/folder.js';
import type { Context } from '../../store/context.js';
import { listedIn, skillsIn } from '../bench/skills.js';
import { lexicalRouter, type Route } from './lexical.js';

/** Where the lexical router sends a prompt, among the skills of a folder that the model is shown. */
export function routePrompt(
  context: Context,
  prompt: string,
  { folder, project }: { folder: string; project?: string },
): Route & { listed: number; problems: Problem[] } {
  const { skills, problems } = skillsIn(context, folder);
  const listed = listedIn(skills, project);
  return { ...lexicalRouter(listed)(prompt), listed: listed.length, problems };
}
