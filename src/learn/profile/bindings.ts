import { holdsName, type PrivateName, withPlainStandIns, withStandIns } from '../../common/private-names.js';
import { cut } from '../../common/text/cut.js';
import { descriptionFor } from '../../library/content.js';
import { parseSkillFile } from '../../library/skill-file.js';
import type { Context } from '../../store/context.js';
import { type Edit, wasObserved } from '../../store/profile.js';
import type { SkillContent } from '../../store/proposals.js';
import { listRecords, withMerged } from '../../store/skills.js';
import { entriesInForce } from './change.js';
import { currentEdits } from './learn/edits.js';
import { coverage, type Sentence, sentencesOf, termSet, wholeText } from './sentences.js';

/** What the person's edits demand of a text that is to become a skill. */
export interface Bindings {
  names: PrivateName[];
  removed: Edit['removed'];
  removedCode: string[];
  added: string[];
  /** The sentences of the edited skills as they are now, which are all as the person wants them. */
  approved: Set<string>;
}

const SAME_SENTENCE = 0.7;
const SAME_LOSS = 0.6;
const QUOTED = 140;

/** `parents` are the skills that the text replaces. Their edits bind it, as do those of skills merged into them. */
export function bindingsFor(context: Context, parents: { name: string; text: string }[] = []): Bindings {
  const { db, paths } = context;
  const edits = currentEdits(context);
  // A name becomes an entry only at night, and must be kept out before then.
  const unfiled = [...edits.values()].flatMap(({ lessons }) => lessons).filter(({ key }) => !wasObserved(db, key));
  const names = [...entriesInForce(context), ...unfiled].filter(({ section }) => section === 'private');
  const bindings: Bindings = { names, removed: [], removedCode: [], added: [], approved: new Set() };
  for (const parent of parents) {
    const own = [...withMerged(listRecords(db, paths.library), [parent.name])].flatMap((name) => edits.get(name) ?? []);
    const file = parseSkillFile(parent.text);
    if (own.length === 0 || file.kind === 'lessons') continue;
    const sentences = sentencesOf(withStandIns(wholeText(file), names));
    const inBody = new Set(sentencesOf(withStandIns(file.body, names)).map(({ text }) => text));
    for (const { text } of sentences) bindings.approved.add(text);
    // What the person has since put back, or taken out again, binds no longer.
    const stands = (text: string): boolean => sentences.some((sentence) => sentence.text.includes(text));
    for (const { removed, removedCode, added } of own) {
      bindings.removed.push(...removed.filter(({ text }) => !stands(text)));
      bindings.removedCode.push(...removedCode.filter((code) => !stands(code)));
      bindings.added.push(...added.filter((text) => inBody.has(text)));
    }
  }
  return bindings;
}

/** With a stand-in for each private name, the project's own among them. */
export function anonymised<Content extends SkillContent>(
  content: Content,
  project: string | null,
  { names }: Pick<Bindings, 'names'>,
): Content {
  const plain = withPlainStandIns(content.description, names);
  const isProjectPrivate = plain && project && withStandIns(project, names) !== project;
  const description = isProjectPrivate ? withPlainStandIns(descriptionFor(plain, project), names) : plain;
  return { ...content, description, body: withStandIns(content.body, names) };
}

/** The problem does not repeat the name, since it is stored and sent. */
export function nameProblems(text: string, { names }: Bindings): string[] {
  return names
    .filter((name) => holdsName(text, name.text))
    .map(
      (name) =>
        `It holds a name that the person keeps out of skills. Write ${withStandIns(name.text, [name])} in its place.`,
    );
}

export function editProblems(content: SkillContent, bindings: Bindings): string[] {
  const sentences = sentencesOf(wholeText(content));
  const isKept = (text: string): boolean => {
    const wanted = termSet(text);
    return sentences.some(({ terms }) => coverage(wanted, terms) === 1);
  };
  return [
    ...sentences
      .filter((sentence) => bringsBack(sentence, bindings))
      .map(({ text }) => `"${cut(text, QUOTED)}" brings back what the person removed. Leave it out.`),
    ...bindings.added
      .filter((text) => !isKept(text))
      .map((text) => `The person wrote "${cut(text, QUOTED)}". Keep it word for word.`),
  ];
}

function bringsBack({ text, terms }: Sentence, { removed, removedCode, approved }: Bindings): boolean {
  if (approved.has(text)) return false;
  const isCommandIn = (code: string): boolean =>
    text
      .split(code)
      .slice(1)
      .some((rest) => !/^[\w:-]/.test(rest));
  return (
    removedCode.some(isCommandIn) ||
    removed.some((old) => {
      const had = termSet(old.text);
      // Two or three words turn up in many a sentence that says something else.
      const isAlike = coverage(had, terms) >= SAME_SENTENCE && (had.size > 3 || coverage(terms, had) >= SAME_SENTENCE);
      return isAlike && coverage(new Set(old.lost), terms) >= SAME_LOSS;
    })
  );
}
