import { posix } from 'node:path';

const SOURCE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kts?|swift|c|cc|cpp|h|hpp|cs|php|vue|svelte|astro|scala|exs?|dart|m|mm|lua|zig|s?css|less|html?|erb|tmpl|sh)$/i;
const TOOLING_FOLDER = /^(?:scripts?|bin|\.github|\.husky|deploy|ops)\//;
const TEST =
  /(?:^|\/)(?:\w*tests?|__tests__|spec|e2e|testdata|fixtures)\/|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_[^/]+$|Tests?\.\w+$/i;
const DECLARING = /schema|config|setting|constant|types?\b|registry|routes|migration|manifest|locale|i18n|openapi/i;
const AGENTS_OWN = /^[~/]|(?:^|\/)(?:CLAUDE|AGENTS|GEMINI|MEMORY|SKILL)(?:\.local)?\.md$|^\.claude\//;

/** Product code, which changes with every feature, as opposed to documents, settings and scripts. */
export function isSourceFile(path: string): boolean {
  return SOURCE.test(path) && !TOOLING_FOLDER.test(path);
}

export function isScript(path: string): boolean {
  return SOURCE.test(path) && TOOLING_FOLDER.test(path);
}

export function isDocument(path: string): boolean {
  return /\.(?:mdx?|txt|rst|adoc)$/i.test(path);
}

export function isTestFile(path: string): boolean {
  return TEST.test(path);
}

/** Outside the project, or the agent's own notes and instructions. */
export function isAgentsFile(path: string): boolean {
  return AGENTS_OWN.test(path);
}

/** `docs/*.md` for `docs/intro.md`. */
export function kindOfFile(path: string): string {
  return posix.join(posix.dirname(path), `*${posix.extname(path)}`);
}

/** A file that declares things, and so tends to have a counterpart: documents, settings, schemas, registries. */
export function isDeclaration(path: string): boolean {
  return !isSourceFile(path) || DECLARING.test(path.split('/').slice(-2).join('/'));
}
