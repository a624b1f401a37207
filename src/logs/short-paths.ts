const ANYONES_HOME =
  /(?<![\w.~-])(?:\/(?:Users|home)\/[^\s/'"`:;,)]+|\/root(?![\w.-])|[A-Za-z]:\\+Users\\+[^\s\\'"`]+)/g;
// Claude Code names folders after paths, with dashes for slashes.
const DASHED_HOME = /(?<=\/)-(?:Users|home)-[^\s/'"`]+/g;
const PATH_CHARACTER = /[\w.-]/;

/** Paths in the project become relative to its root, and any home folder becomes `~`. */
export function shortenPaths(text: string, root: string, home: string): string {
  if (!/[/\\]/.test(text)) return text;
  const relative = isHome(root, home) ? text : replaceFolder(text, root, '.');
  return replaceFolder(relative, home, '~').replace(ANYONES_HOME, '~').replace(DASHED_HOME, '-project');
}

export function isHome(folder: string, home: string): boolean {
  return folder === home || folder.replace(ANYONES_HOME, '~') === '~';
}

function replaceFolder(text: string, folder: string, alias: '.' | '~'): string {
  if (folder.length < 2 || !text.includes(folder)) return text;
  const [first = '', ...rest] = text.split(folder);
  let result = first;
  let before = first;
  for (const after of rest) {
    const isPartOfOtherPath = PATH_CHARACTER.test(before.at(-1) ?? '') || /^(?:[\w-]|\.\w)/.test(after);
    // A program needs its `./`; an argument does not.
    const isProgram = /(?:^|[;&|(]\s*)$/.test(before.slice(-4)) && text.includes(' ');
    if (isPartOfOtherPath) result += folder + after;
    else result += alias === '.' && /^[/\\][\w.@[]/.test(after) && !isProgram ? after.slice(1) : alias + after;
    before = after;
  }
  return result;
}
