const ANYONES_HOME =
  /(?<![\w.~-])(?:(?:[A-Za-z]:|(?:\/mnt)?\/[a-z](?=\/Users))?\/(?:Users|home)\/[^\s/'"`:;,)]+|\/root(?![\w.-])|[A-Za-z]:\\+Users\\+[^\s\\'"`]+)/g;
// Claude Code names folders after paths, with dashes for slashes.
const DASHED_HOME = /(?<=\/)-(?:Users|home)-[^\s/'"`]+/g;
const DRIVE = /^[/\\]*[a-z]:[/\\]+[^/\\]/i;
const MAY_NAME_HOME = /Users|home|root/;
const PATH_CHARACTER = /[\w.-]/;

/** Paths in the project become relative to its root, and any home folder becomes `~`. */
export function shortenPaths(text: string, root: string, home: string): string {
  if (!text.includes('/') && !text.includes('\\')) return text;
  const [spelled, folder] = DRIVE.test(root) ? withSlashes(text, root) : [text, root];
  const relative = spelled.includes(folder) && !isHome(root, home) ? replaceFolder(spelled, folder, '.') : text;
  const short = replaceFolder(relative, home, '~');
  return MAY_NAME_HOME.test(short) ? short.replace(ANYONES_HOME, '~').replace(DASHED_HOME, '-project') : short;
}

export function isHome(folder: string, home: string): boolean {
  return folder === home || folder.replace(ANYONES_HOME, '~') === '~';
}

/** Windows takes either slash and any case, and Git Bash writes `/c/`. Paths in the root get one spelling. */
function withSlashes(text: string, root: string): [text: string, root: string] {
  const [drive = '', ...names] = root.split(/[/\\]+/).filter(Boolean);
  const plain = [drive, ...names].join('/');
  const spelled = [
    `(?:${drive}|/${drive[0]})`,
    ...names.map((name) => name.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\${sign}`)),
  ].join('[/\\\\]+');
  // A path goes on past a space only in quotes, or when it is the whole text.
  const paths = new RegExp(`(?<=^|["'])${spelled}([^"'\\n;|&:]*)|${spelled}([^\\s"'\`;|&]*)`, 'gi');
  return [text.replace(paths, (_, quoted, bare) => plain + (quoted ?? bare).replace(/\\+/g, '/')), plain];
}

function replaceFolder(text: string, folder: string, alias: '.' | '~'): string {
  if (folder.length < 2 || !text.includes(folder)) return text;
  const [first = '', ...rest] = text.split(folder);
  let result = first;
  let before = first;
  for (const after of rest) {
    const isPartOfOtherPath = PATH_CHARACTER.test(before.at(-1) ?? '') || /^(?:[\w-]|\.\w)/.test(after);
    // A program needs its `./`; an argument does not.
    const isProgram = /(?:^|[;&|(]\s*)$/.test(before.slice(-4)) && text.replace(folder, '').includes(' ');
    if (isPartOfOtherPath) result += folder + after;
    else result += alias === '.' && /^[/\\][\w.@[]/.test(after) && !isProgram ? after.slice(1) : alias + after;
    before = after;
  }
  return result;
}
