import type { Context } from '../../context.js';
import type { BenchSkill } from '../bench/skills.js';

export interface Listing {
  text: string;
  names: string[];
}

const HEADING = 'The following skills are available for use with the Skill tool:';
const BUNDLED_CHARACTERS = 6450;

/** The skills as Claude Code lists them. Once its budget is spent, names stay and descriptions go. */
export function listingOf(context: Context, skills: BenchSkill[]): Listing {
  const entries = skills.map((skill) => ({ ...entryOf(skill), description: skill.description }));
  let room = context.settings.curator.listingCharacters - BUNDLED_CHARACTERS;
  for (const { label } of entries) room -= `- ${label}\n`.length;
  const lines = entries.map(({ label, description }) => {
    const told = description && `: ${description}`;
    if (told.length > room) return `- ${label}`;
    room -= told.length;
    return `- ${label}${told}`;
  });
  return { text: `${HEADING}\n\n${lines.join('\n')}`, names: entries.map(({ name }) => name) };
}

/** In a plugin the frontmatter's name replaces the folder's; elsewhere it follows in brackets. */
function entryOf({ name, plugin, frontmatter }: BenchSkill): { name: string; label: string } {
  const declared = typeof frontmatter.name === 'string' ? frontmatter.name : name;
  if (plugin) return { name: `${plugin}:${declared}`, label: `${plugin}:${declared}` };
  return { name, label: declared === name ? name : `${name} (${declared})` };
}
