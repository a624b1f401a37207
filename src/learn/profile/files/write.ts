import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  Pair,
  parseDocument,
  visit,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import type { Entry, Section } from '../../../store/profile.js';
import { plainYaml } from '../../../store/settings/checked-yaml.js';
import { idOf } from '../entry.js';
import { type ProfileFile, sectionNamed } from '../sections.js';
import { entryOf } from './read.js';

const HEADINGS: Record<ProfileFile, string> = {
  'voice.yaml': ' How skills are written for you. Sections: language, length, use, avoid, private (names to keep out).',
  'profile.yaml': ' Who skills are written for. Sections: expertise, learning, interests, likes, dislikes.',
};
const INVITATION = ' Edit freely: an entry can be one plain line, and your comments stay.';
const NO_COMMENTS = { comment: undefined, commentBefore: undefined, spaceBefore: false };

export interface Difference {
  /** New entries, and those that have changed. */
  put: Entry[];
  /** The ids of all that stay or come. */
  active: Set<string>;
}

/** The file's text with these changes and no others. Its comments, line ends and byte-order mark stay. */
export function withDifference(text: string | undefined, file: ProfileFile, { put, active }: Difference): string {
  const source = plainYaml(text ?? '');
  const document: Document = parseDocument(source);
  if (text === undefined) document.commentBefore = `${HEADINGS[file]}\n${INVITATION}`;
  if (!isMap(document.contents)) {
    const comments = commentsIn(document.contents);
    document.contents = new YAMLMap();
    document.contents.commentBefore = joined(comments);
  }
  const top = document.contents as YAMLMap;
  top.flow = false;
  spellOutAliases(document);

  const waiting = new Map(put.map((entry) => [idOf(entry), entry]));
  for (const pair of top.items) {
    const section = sectionNamed(String(pair.key)) as Section;
    const idAt = (node: unknown): string | undefined => {
      const entry = isNode(node) ? entryOf(section, node.toJS(document)) : undefined;
      return entry && idOf(entry);
    };
    for (const node of isSeq(pair.value) ? [...pair.value.items] : [pair.value]) {
      const id = idAt(node);
      const changed = id && waiting.get(id);
      if (changed) update(document, listOf(pair), node as Node, changed);
      else if (id && !active.has(id)) remove(pair, node as Node);
      if (id) waiting.delete(id);
    }
  }
  for (const entry of waiting.values()) listOf(pairFor(document, top, entry.section)).add(nodeOf(document, entry));

  const indent = /^( +)- /m.exec(source)?.[1]?.length ?? 2;
  const written = document.toString({
    lineWidth: 0,
    nullStr: '',
    flowCollectionPadding: false,
    indent: indent % 2 === 0 ? indent : 2,
    indentSeq: !/^- /m.test(source),
  });
  return (
    (text?.startsWith('\uFEFF') ? '\uFEFF' : '') + (text?.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written)
  );
}

/** An alias would be left dangling by the removal of its anchor. */
function spellOutAliases(document: Document): void {
  visit(document, {
    Alias: (_key, alias) =>
      Object.assign(document.createNode(alias.toJS(document)), {
        comment: alias.comment,
        commentBefore: alias.commentBefore,
      }),
  });
}

function pairFor(document: Document, top: YAMLMap, section: Section): Pair {
  const found = top.items.find(({ key }) => sectionNamed(String(key)) === section);
  if (found) return found;
  const pair = new Pair(Object.assign(document.createNode(section), { spaceBefore: top.items.length > 0 }));
  top.items.push(pair);
  return pair;
}

/** Makes a list of a section that was empty, held one bare entry, or was written on one line. */
function listOf(pair: Pair): YAMLSeq {
  if (!isSeq(pair.value)) {
    const list = new YAMLSeq();
    const isEmpty = !isNode(pair.value) || (isScalar(pair.value) && pair.value.value === null);
    if (isEmpty) list.commentBefore = joined(commentsIn(pair.value));
    else list.add(pair.value);
    pair.value = list;
  }
  return Object.assign(pair.value as YAMLSeq, { flow: false });
}

function nodeOf(document: Document, { text, standIn, project, source, confirmed, evidence }: Entry): YAMLMap {
  const fields = { text, standIn, project, source, confirmed, evidence: evidence.length > 0 ? evidence : undefined };
  return document.createNode(fields);
}

function update(document: Document, list: YAMLSeq, node: Node, entry: Entry): void {
  const fresh = nodeOf(document, entry);
  const ours = ['text', 'standin', 'project', 'source', 'confirmed', 'evidence'];
  const theirs = isMap(node) ? node.items.filter(({ key }) => !ours.includes(String(key).toLowerCase())) : [];
  const carried = new Set(theirs.flatMap(({ key, value }) => [...commentsIn(key), ...commentsIn(value)]));
  fresh.items.push(...theirs);
  fresh.commentBefore = joined(commentsIn(node).filter((comment) => !carried.has(comment)));
  fresh.spaceBefore = node.spaceBefore;
  list.items[list.items.indexOf(node)] = fresh;
}

/** Its comments pass to the entry below it, or to the end of the section. */
function remove(pair: Pair, node: Node): void {
  const list = listOf(pair);
  const index = list.items.indexOf(node);
  list.items.splice(index, 1);
  const next = list.items[index];
  if (isNode(next)) next.commentBefore = joined([...commentsIn(node), next.commentBefore]);
  else list.comment = joined([...commentsIn(node), list.comment]);
  if (list.items.length > 0 || !isScalar(pair.key)) return;
  // `[]` would be a trap for whoever adds the next line by hand.
  pair.key.commentBefore = joined([pair.key.commentBefore, list.commentBefore, list.comment]);
  pair.value = Object.assign(pair.key.clone(), { value: null, source: '', type: 'PLAIN', ...NO_COMMENTS });
}

function commentsIn(root: unknown): string[] {
  const comments: string[] = [];
  if (isNode(root)) {
    visit(root, {
      Node(_key, { commentBefore, comment }) {
        comments.push(...[commentBefore, comment].filter((text) => typeof text === 'string'));
      },
    });
  }
  return comments;
}

function joined(comments: (string | null | undefined)[]): string | undefined {
  return comments.filter(Boolean).join('\n') || undefined;
}
