import { isLookingProgram } from '../../common/shell/programs.js';
import { HARM, type Harm, isFlag, isInProject, isRebuilt, SECRETS_FILE, signIn, writingHarm } from './signs.js';

/** The arguments with which a program that usually reads runs something else, or writes. */
const MORE_THAN_READING: Record<string, RegExp> = {
  awk: /system|getline|print[^}]*[>|]|(?:^| )-[fi]/,
  date: /(?:^| )(?:-s|--set)/,
  fd: /(?:^| )(?:-[a-zA-Z]*[xX]|--exec)/,
  find: /(?:^| )-(?:delete|exec|ok|fprint|fls)/,
  rg: /--pre\b/,
  sed: /(?:^| )(?:-[a-zA-Z]*[iIf]|--in|--file)|(?:^|[ ;{/|#\d$])[gp]*[weW](?: |$)/,
  sort: /(?:^| )(?:-[a-z]*o|--o|--compress)/,
  tree: /(?:^| )-o/,
  uniq: /(?:^| )[^\s\d-]\S* [^\s-]/,
  xxd: /(?:^| )-r/,
  yq: /(?:^| )(?:-[a-z]*i|--inplace)/,
};
const ALSO_READING = /^(?:base64|cksum|comm|id|md5|md5sum|netstat|nproc|paste|rev|seq|sha\d*sum|ss|tac|uptime|\[\[)$/;
const SECRET_VARIABLE = /\$\{?\w*(?:TOKEN|SECRET|PASS|KEY|CREDENTIAL)/i;
const READING_QUERY =
  /^\s*(?:(?:select|show|describe)\b(?!.*\b(?:into|(?!count|sum|min|max|avg|in\b|and\b|or\b|from\b|where\b)\w+\s*\())|\\[dl]\w*\+?(?: [\w.]+)?$|\.(?:schema|tables)(?: \w+)?$|$)/is;
const CURL_READING =
  /^(?:-[sSfLiIvgN]*[Homw]?|--(?:silent|show-error|fail|location|head|include|verbose|compressed|header|output|write-out|max-time|connect-timeout|retry\S*))$/;
const LOCAL_ADDRESS = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:[:/]|$)/;

/** Of the system's own tools. Null for any other program. `isAway`: a `cd` has left the project. */
export function toolHarm(program: string, args: string[], isAway: boolean): Harm | undefined | null {
  const operands = args.filter((word) => !isFlag(word));
  const writes = (paths: string[]): Harm | undefined => (isAway ? HARM.outside : paths.map(writingHarm).find(Boolean));
  const namesSecrets = (words: string[]): boolean =>
    words.some((word) => SECRETS_FILE.test(word) || SECRET_VARIABLE.test(word));
  switch (program) {
    case 'rm':
    case 'rmdir':
      return !isAway && operands.every(isRebuilt) && (operands.length > 0 || args.length === 0)
        ? undefined
        : HARM.destroys;
    case 'mkdir':
    case 'mktemp':
      return undefined;
    case 'touch':
    case 'tee':
      return writes(operands);
    case 'chmod':
      return /^[ua]?\+x$/.test(args[0] ?? '') && !writes(args.slice(1)) ? undefined : HARM.unknown;
    case 'cp':
      // Any other copy may overwrite work.
      return /[.-](?:example|sample|template|dist)\b/.test(operands[0] ?? '') && operands.every(isInProject) && !isAway
        ? undefined
        : isRebuilt(operands.at(-1) ?? '') && operands.slice(0, -1).every((path) => !writingHarm(path))
          ? undefined
          : HARM.unknown;
    case 'printenv':
    case 'set':
      return args.length === 0 || namesSecrets(args.map((name) => `$${name}`)) ? HARM.credentials : undefined;
    case 'psql':
    case 'mysql':
    case 'sqlite3': {
      const queries =
        program === 'sqlite3' ? operands.slice(1) : args.filter((_, at) => /^-[a-zA-Z]*[ce]$/.test(args[at - 1] ?? ''));
      const hasOthers = args.some((word) => /^(?:-[fo]|--(?:file|command|execute|init)|-init|-[ce]\S{3})/.test(word));
      const reads =
        queries.length > 0 && queries.every((query) => query.split(/[;\n]/).every((one) => READING_QUERY.test(one)));
      return signIn(args) ?? (args.length === 0 || (reads && !hasOthers) ? undefined : HARM.unknown);
    }
    case 'curl': {
      if (args.some((word) => /^-\w*k/.test(word))) return HARM.skipsCheck;
      const isLocal =
        operands.some((word) => LOCAL_ADDRESS.test(word)) &&
        !operands.some((word) => /:\/\//.test(word) && !LOCAL_ADDRESS.test(word));
      // A variable in a request to another machine may carry anything there.
      const sends = args.some((word) =>
        isFlag(word) ? !CURL_READING.test(word) : word.startsWith('@') || (!isLocal && /[$`]/.test(word)),
      );
      const saved = args.filter((_, at) => /^(?:-\w*o|--output)$/.test(args[at - 1] ?? ''));
      if (sends) return HARM.unknown;
      return !isLocal && saved.some((path) => path !== '/dev/null')
        ? HARM.fetches
        : (saved.map(writingHarm).find(Boolean) ??
            signIn(
              operands.filter((word) => word.includes('/')),
              true,
            ));
    }
  }
  if (!isLookingProgram(program) && !ALSO_READING.test(program)) return null;
  if (MORE_THAN_READING[program]?.test(args.join(' '))) return args.includes('-delete') ? HARM.destroys : HARM.unknown;
  return namesSecrets(args) && !/^(?:ls|test|\[+|stat|find|wc)$/.test(program) ? HARM.credentials : undefined;
}
