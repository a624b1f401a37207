import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { listRecords } from '../store/skills.js';
import { entriesOf, readSkillFolder } from './folder.js';
import { installedSkills } from './installed.js';
import { draftsFolder } from './library.js';

/** The specification allows 64; the rest is room for a number. */
const MAX_LENGTH = 58;

const RESERVED = [
  // Folders that a plugin gives meaning to, and our built-in skills.
  'agents bin commands hooks monitors output-styles scripts skills themes workflows remember design-loop',
  // Claude Code's own commands and skills, which a linked skill would shadow or lose to.
  'add-dir batch btw bug clear code-review compact config context copy cost debug diff doctor effort exit export',
  'feedback fork help ide init insights login logout loop mcp memory model permissions plan plugin pr-comments',
  'release-notes rename resume review rewind run sandbox schedule security-review simplify stats status statusline',
  'tasks theme todos update-config upgrade usage verify vim',
].flatMap((line) => line.split(' '));

/** A valid skill name, as near to `wanted` as can be, that no skill of any author has, nor any that we once wrote. */
export function freeName(context: Context, wanted: string, alsoTaken: string[] = []): string {
  const { library, archive } = context.paths;
  const taken = new Set(
    [
      ...RESERVED,
      ...alsoTaken,
      ...[library, archive, draftsFolder(context)].flatMap((folder) => entriesOf(folder)),
      ...[library, archive].flatMap((folder) => readSkillFolder(folder).skills.map(({ name }) => name)),
      ...listRecords(context.db, library).map(({ name }) => name),
      ...installedSkills(context).flatMap(({ name, frontmatter }) => [name, String(frontmatter.name ?? name)]),
    ].map((name) => name.toLowerCase()),
  );
  const base = kebabCase(wanted) || `skill-${digest(wanted, 6)}`;
  let name = base;
  for (let number = 2; taken.has(name); number++) name = `${base}-${number}`;
  return name;
}

function kebabCase(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const name = (plain.match(/[a-z0-9]+/g) ?? []).join('-');
  return name.length > MAX_LENGTH ? name.slice(0, MAX_LENGTH + 1).replace(/-[^-]*$|.$/, '') : name;
}
