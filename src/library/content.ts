import { memoised } from '../common/collections.js';
import { cut, oneLine } from '../common/text/cut.js';
import { digest } from '../common/text/hash.js';
import { plainWords } from '../common/text/plain-words.js';
import type { SkillContent } from '../store/proposals.js';
import { HIDING_KEY, parseSkillFile, withBody, withKey, withValue } from './skill-file.js';

/** The limit of the Agent Skills specification. */
const MAX_DESCRIPTION = 1024;

/** The same for two texts that differ only in what the curator sets, in the project's key, or in line ends. */
export const fingerprint = memoised((text: string): string => {
  const plain = `${text.trim().replace(/\r\n/g, '\n')}\n`;
  if (parseSkillFile(plain).problem) return digest(plain);
  return digest(withValue(withValue(withKey(plain, undefined), HIDING_KEY, undefined), 'status', 'active'));
});

/** A SKILL.md with a new description and body. The rest of its frontmatter stays as it is. */
export function withContent(text: string, { description, body }: SkillContent, project: string | null): string {
  const current = parseSkillFile(text);
  const wanted = descriptionFor(description, project);
  const isSame = current.description === wanted || current.description === description;
  const described = isSame ? text : withValue(text, 'description', wanted);
  return current.body.trim() === body.trim() ? described : withBody(described, body);
}

/** An exported skill loads in every project, so a project's skill always names the project in its description. */
export function descriptionFor(description: string, project: string | null): string {
  const text = oneLine(description);
  if (!project || ` ${plainWords(text)} `.includes(` ${plainWords(project)} `)) return text;
  // A project whose name is private goes by a stand-in.
  if (/ Only for the .+ project\.$/.test(text)) return text;
  const notice = ` Only for the ${oneLine(project).replace(/[<>@$`]/g, '')} project.`;
  return cut(text, MAX_DESCRIPTION - notice.length) + notice;
}
