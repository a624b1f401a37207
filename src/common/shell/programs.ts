import { wordSet } from '../text/word-set.js';

/** Programs that look at things, or are the shell's own small change. */
const LOOKING =
  wordSet(`ls cat head tail wc grep egrep rg ag find fd tree pwd cd pushd popd echo printf sed awk sort uniq
  cut tr diff cmp file stat du df which type whereis less more od xxd hexdump jq yq basename dirname realpath readlink
  date sleep true false test [ xargs tee nl column bat ps pgrep lsof printenv whoami uname strings read set exit wait :`);
const GIT_LOOKING = wordSet(
  'status diff log show blame grep ls-files rev-parse remote reflog shortlog describe ls-tree',
);
const LOG_SUBCOMMANDS = wordSet('logs log view api');

export function isLookingProgram(program: string): boolean {
  return LOOKING.has(program);
}

/** Whether a command's output is someone else's text: a file, a diff or a log. */
export function onlyShows([program = '', ...args]: string[]): boolean {
  if (program === '' || LOOKING.has(program) || program === 'journalctl') return true;
  if (program === 'git') return args.slice(0, 3).some((word) => GIT_LOOKING.has(word));
  if (args.slice(0, 3).some((word) => LOG_SUBCOMMANDS.has(word))) return true;
  // A wrapper around one of the above.
  return (args[0] === 'git' || args[0] === 'grep' || args[0] === 'read') && onlyShows(args);
}
