import { z } from 'zod';
import { promptFile } from '../../common/files.js';
import { withoutPrivateText } from '../../common/redact/redact.js';
import { described, lengthsOf, listingBudget } from '../../curate/listing.js';
import type { ModelRequest } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import type { BenchSkill } from '../bench/skills.js';
import { type CaseTurn, conversationText, NO_SKILL } from '../cases/case.js';

export interface ShownListing {
  text: string;
  names: string[];
}

const HEADING = 'The following skills are available for use with the Skill tool:';

export function routeRequest(
  listing: ShownListing,
  turns: CaseTurn[],
): ModelRequest<{ primary: string; secondary: string }> {
  const name = z.enum([NO_SKILL, ...listing.names]);
  return {
    purpose: 'route',
    system: promptFile('route'),
    prompt: `${withoutPrivateText(listing.text)}\n\n${conversationText(turns)}`,
    schema: z.object({ primary: name, secondary: name }),
  };
}

/** The skills as Claude Code lists them. Once its budget is spent, names stay and descriptions go. */
export function listingOf(context: Context, skills: BenchSkill[]): ShownListing {
  const entries = skills.map((skill) => {
    const { name, label } = entryOf(skill);
    return {
      name,
      label,
      description: skill.description,
      ...lengthsOf(label, skill.description),
      uses: 0,
      project: null,
    };
  });
  const told = new Set(described(entries, listingBudget(context)));
  const lines = entries.map((entry) => `- ${entry.label}${told.has(entry) ? `: ${entry.description}` : ''}`);
  return { text: `${HEADING}\n\n${lines.join('\n')}`, names: entries.map(({ name }) => name) };
}

/** In a plugin the frontmatter's name replaces the folder's; elsewhere it follows in brackets. */
function entryOf({ name, plugin, frontmatter }: BenchSkill): { name: string; label: string } {
  const declared = typeof frontmatter.name === 'string' ? frontmatter.name : name;
  if (plugin) return { name: `${plugin}:${declared}`, label: `${plugin}:${declared}` };
  return { name, label: declared === name ? name : `${name} (${declared})` };
}
