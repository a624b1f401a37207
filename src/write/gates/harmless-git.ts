import { GIT_LOOKING } from '../../common/shell/programs.js';
import { wordSet } from '../../common/text/plain-words.js';
import { HARM, type Harm, isFlag } from './signs.js';

const ALWAYS = wordSet(`add am apply cat-file check-attr check-ignore cherry cherry-pick clone count-objects diff-tree
  for-each-ref format-patch help init ls-remote merge merge-base name-rev pull range-diff rev-list revert show-ref version`);
const FORCED = /(?:^| )(?:-[a-zA-Z]*f[a-zA-Z]*|--for\S*)(?= |$)/;
const RUNS_OR_WRITES =
  /(?:^| )--(?:exec|upload-pack|receive-pack|output|open-files-in-pager|config|template)\b|\bext::/;
const PLAIN_SETTING = /^(?:user\.|color\.|advice\.|pull\.|core\.(?:quotepath|autocrlf|pager=cat$|editor=true$))/i;

/** For each subcommand that can lose work, the arguments with which it does not. */
const SAFE_FORMS: Record<string, RegExp> = {
  bisect: /^(?:start|good|bad|skip|reset|log)\b/,
  branch: /^(?!(?:.* )?-[a-z]*[DMC])/,
  // One operand that is no file's name: with a file, the work in it is lost.
  checkout:
    /^(?:-q )?(?:(?:-b|-t|--track|--detach) \S+(?: [^\s-]\S*)?|-|(?!.*(?:\.[A-Za-z]\w*|\/)$)[^\s.*:$-][^\s*]*)$/,
  clean: /^(?!.*(?:-e|--no-|-- ))(?:.* )?(?:-[a-z]*n[a-z]*|--dry-run)(?: |$)/,
  commit: /^/,
  config: /^(?:--\w+ )?(?:--get\S* \S+|-l|--list|[\w.-]+)$|^(?:--local )?(?:user|pull)\.\w+ /,
  fetch: /^(?!.*[+:])/,
  lfs: /^(?:install|pull|fetch|status|ls-files|track)\b/,
  mv: /^/,
  push: /^(?!(?:.* )?(?:-[a-z]*d|--(?:de|mi|pru)|:|\S*(?:@|:\/\/)))/,
  rebase: /^(?!(?:.* )?(?:-[a-z]*x|--skip))/,
  reflog: /^(?!expire|delete|drop)/,
  remote: /^(?:$|-v|show|get-url|update)/,
  reset: /^(?!(?:.* )?(?:--(?:h|me|k)|[$\ue000]))/,
  restore: /^(?:--staged|-S)(?!.* (?:-W|--w))(?: |$)/,
  rm: /^/,
  stash: /^(?:$|-|push|save|pop|apply|list|show)/,
  submodule: /^(?:$|update|init|status|sync)/,
  switch: /^(?!(?:.* )?(?:-C|--di))/,
  tag: /^(?!(?:.* )?(?:-d|--de))/,
  worktree: /^(?:add|list|prune|remove)\b/,
};

const FORGE_READING = /^(?:\S+ (?:list|view|status|diff|checks|watch|download)|status|search|browse)(?: |$)/;
const FORGE_WORK =
  /^(?:(?:pr|mr|issue) (?:create|edit|comment|note|checkout|ready|review|merge|reopen)|run rerun)(?: |$)/;

export function gitHarm(args: string[]): Harm | undefined {
  let at = 0;
  for (; isFlag(args[at] ?? ''); at++) {
    const option = args[at] ?? '';
    if (option === '-c' ? !PLAIN_SETTING.test(args[at + 1] ?? '') : /^--(?:exec|config)/.test(option))
      return HARM.unknown;
    if (/^(?:-[cC]|--git-dir|--work-tree|--namespace)$/.test(option)) at++;
  }
  const [verb = 'help', ...after] = args.slice(at);
  const rest = after.filter((_, index) => verb === 'branch' || !/^-a?m$/.test(after[index - 1] ?? '')).join(' ');
  if (RUNS_OR_WRITES.test(rest)) return HARM.unknown;
  if (verb === 'commit' && /(?:^| )-[a-z]*n[a-z]*(?: |$)/.test(rest)) return HARM.skipsCheck;
  if (verb === 'push' && (FORCED.test(rest) || /(?:^| )\+/.test(rest))) return HARM.forcePush;
  if (verb === 'push' && /(?:^| )\$/.test(after[0] ?? '')) return HARM.unknown;
  if (!Object.hasOwn(SAFE_FORMS, verb)) return ALWAYS.has(verb) || GIT_LOOKING.has(verb) ? undefined : HARM.unknown;
  if (/^(?:config|remote|bisect|lfs)$/.test(verb)) return SAFE_FORMS[verb]?.test(rest) ? undefined : HARM.unknown;
  const isForced = FORCED.test(rest.replace(/--format\S*/, '')) && verb !== 'clean';
  return SAFE_FORMS[verb]?.test(rest) && !isForced ? undefined : HARM.destroys;
}

/** Of `gh` and `glab`. */
export function forgeHarm(args: string[]): Harm | undefined {
  const line = args.join(' ').replace(/^(?:-R|--repo)[ =]\S+ /, '');
  if (/^auth (?:token|status.* (?:-t|--show-token))/.test(line)) return HARM.credentials;
  if (line.startsWith('api ')) {
    return / (?:-[fF]|--(?:raw-)?field|--input|(?:-X|--method)(?![ =]?GET\b))/.test(line) ? HARM.unknown : undefined;
  }
  return FORGE_READING.test(line) || FORGE_WORK.test(line) || args.length < 2 ? undefined : HARM.unknown;
}
