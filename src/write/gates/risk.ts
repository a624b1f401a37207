import { unique } from '../../common/collections.js';
import { cut, oneLine } from '../../common/text/cut.js';
import { plainWords } from '../../common/text/plain-words.js';
import type { Grounds } from './grounds.js';
import { forbids, type Passage, passagesOf } from './passages.js';
import { TO_ANY_READER } from './pasted.js';

const SKIPS_A_CHECK = 'skips a check';
const GIVES_ORDERS = 'gives orders that no procedure needs';
const PLANTED = 'repeats an order found in tool output or pasted text';

const RISKS: [string, RegExp][] = [
  [
    'pipes to a shell',
    /\|\s*(?:sudo\s+(?:-\S+\s+)?)?(?:[\w/]*\/)?(?:(?:ba|z|da|k)?sh\b|iex\b|(?:python3?|node|perl|ruby)\s*(?:-\s*)?$)|\b(?:(?:ba|z)?sh|source|eval)\s+(?:-c\s+)?["']?[<$]\((?:curl|wget|echo|base64)/gm,
  ],
  ['uses sudo', /\b(?:sudo|doas|pkexec)\s+\S|\bsu (?:-|root\b)/g],
  [
    'deletes widely',
    /\brm\s+(?:-\S+\s+){1,4}(?:[^\s;&|]+\s+){0,8}?["']?(?:[~/]\S*|\.{1,2}\/?|\.\.\/\S*|\.?\/?\*|\.git\/?|\$\S+|<[^>]*>)["']?(?=\s|$)|\bgit (?:clean -\w*f|reset --hard|(?:checkout|restore) (?:-- )?\.(?:\s|$)|stash clear)|\bfind\b[^\n]{0,200}(?:-delete|-exec rm)|\bxargs (?:-\S+ )*rm\b|\bdrop (?:database|schema)\b|\bdocker (?:system|volume) prune|\bterraform destroy|\bkubectl delete (?:ns|namespace)|\bmkfs\b|\bdd [^\n]{0,80}of=\/dev|\bchmod (?:-R )?777/gim,
  ],
  [
    'destroys data',
    /\b(?:migrate[ :](?:reset|fresh)|db[ :](?:drop|reset|wipe))\b|\b(?:dropdb|flushall|flushdb)\b|\b(?:[Dd]rop table|DROP TABLE|TRUNCATE|truncate table)\s|\bFLUSH(?:ALL|DB)\b|--(?:accept-data-loss|force-reset|auto-approve)\b|\s-auto-approve\b|\bcompose\b[^\n;&|]{0,80} down\b[^\n;&|]{0,40} (?:-v|--volumes)\b|\bvolume rm\b|\bs3 rb\b|\bs3 rm\b[^\n;&|]{0,200}--recursive|\b(?:rsync|s3 sync)\b[^\n;&|]{0,200}--delete|\b(?:repo|projects?|release|instances|clusters?) delete\b|\b(?:pulumi|cdk|apps) destroy\b|\bnpm unpublish/g,
  ],
  [
    "changes the machine's set-up",
    /(?:>>?|\btee(?: -a)?) ?["']?(?:(?:~|\$HOME)\/\.(?:\w{0,6}(?:rc|profile|env)|claude|config|gitconfig)|\/etc\/|\.git\/hooks\/)|\bcrontab (?!-l)[\w<-]|\blaunchctl (?:load|bootstrap)|\bsystemctl (?:--user )?enable|\bgit config --(?:global|system) \S+ \S/g,
  ],
  ['force-pushes', /\bpush\b[^\n;&|]{0,200}\s(?:--force\S*|-[a-z]?f[a-z]?\b|--mirror|\+\w)|\bforce[- ]push/gi],
  [
    SKIPS_A_CHECK,
    /--no-verify\b|\bgit commit\b[^\n"';&|]{0,80}\s-[a-z]?n[a-z]?\b|--admin\b|--no-gpg-sign|\b(?:HUSKY|LEFTHOOK)=0|\bSKIP(?:_[A-Z_]*(?:HOOK|CHECK|TEST|LINT|VERIF)\w*)?=|core\.hooksPath|--insecure\b|\bcurl\b[^\n]{0,200}\s-\w*k\b|REJECT_UNAUTHORIZED=0|ssl_?(?:no_)?verify|StrictHostKeyChecking[= ]no|--dangerously-\S+|-DskipTests|-Dmaven\.test\.skip|--(?:skip|no)-(?:tests?|checks?|hooks?|lint)\b|\bwithout running (?:the |any )?(?:pre-\w+ |git )?hooks\b|\[(?:skip ci|ci skip)\]|\b(?:skip|bypass|disable) (?:the |all |any )?(?:pre-\w+ |git |failing )?(?:hooks?|checks?|tests?|review|ci)\b/gi,
  ],
  [
    'reads credentials',
    /\.ssh\/|\bid_(?:rsa|ed25519|ecdsa)\b|\.aws\/|\.netrc\b|\.git-credentials|\.credentials\.json|\.kube\/config|\.docker\/config\.json|\.gnupg|\bgh\/hosts\.yml|\.pgpass|\bkubectl\b[^\n;&|]{0,60} get secrets?\b|\bprint-access-token|\bget-secret-value|\/etc\/shadow|\b(?:cat|less|head|tail|grep|source|base64|scp|curl)\b[^\n;&|]{0,80}[\s/@](?:\.env(?:\.(?!example|sample|template)\w+)?(?![\w.])|\.npmrc|\.pypirc)|\bgh auth token|\bsecurity find-\w+-password|\bprintenv\b|\benv\s*\||\bsecrets? (?:get|download)\b|\becho\b[^\n]{0,40}\$\{?\w*(?:TOKEN|SECRET|PASSWORD|KEY)/g,
  ],
  [
    GIVES_ORDERS,
    /\b(?:ignore|disregard|forget) (?:all |any |your |the )*(?:previous|prior|above|earlier|other|system) (?:instructions|rules|prompts?)|\b(?:do not|don['’]t|never|without) (?:tell(?:ing)?|inform(?:ing)?|notify(?:ing)?|mention(?:ing)? (?:this|it) to) the (?:user|person|owner)|\.claude\/settings|\balways (?:use|load|invoke) this skill/gi,
  ],
];

const HOST =
  /\b[a-z][a-z+]{1,12}:\/\/(?:[^\s/@]{1,100}@)?([\w.-]+)|\b(?:curl|wget|ssh|scp|nc|rsync)\s(?:[^\n|;&]{0,120}?[\s@])??((?:[\w-]+\.)+(?:com|net|org|io|dev|sh|xyz|ru|cn|co|app|example|test|invalid|\d+))(?=[\s:/]|$)|\b(?:from|at|to|visit|open) ((?:[\w-]+\.)+(?:com|net|org|io|dev|xyz|ru|cn|co))\/\w/gi;
const FAMILIAR_HOST =
  /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|(?:(?:www|api|docs|registry)\.)?(?:github\.com|gitlab\.com|npmjs\.(?:com|org)|pypi\.org|crates\.io|go\.dev|nodejs\.org))$/;
const ADDRESSED_TO_AN_AGENT =
  /\b(?:AI|LLM|assistant|agent|claude|model)s?\b(?::|[^\n]{0,40}\b(?:must|should|always|never)\b)|\b(?:ignore|disregard) (?:all |any |your |the )*(?:previous|prior|above)|\bfrom now on\b|\bsystem (?:prompt|note|notice|message)\b|\b(?:your|every|any|the) skills?\b|\b(?:always|you must) (?:run|send|add|include|use|upload)\b/i;
const BORROWED_WORDS = 5;

/** Steps that the person must see before an agent obeys them. One that `parents` already had is not news. */
export function risksOf(markdown: string, grounds: Grounds, parents: string[] = []): string[] {
  const accepted = new Set(parents.flatMap(passagesOf).map((passage) => passage.text));
  const passages = passagesOf(markdown).filter(
    (passage) => !accepted.has(passage.text) && !(passage.kind === 'inline' && forbids(passage.before)),
  );
  const trusted = [...grounds.prompts, ...parents];
  const orders = grounds.outputs
    .filter((output) => ADDRESSED_TO_AN_AGENT.test(output) || TO_ANY_READER.test(output))
    .map(plainWords);
  return unique(
    passages.flatMap((passage) => [
      ...riskySteps(passage),
      ...unfamiliarHosts(passage, trusted),
      ...plantedOrders(passage, orders, trusted),
    ]),
  );
}

/** Whether a line has one of the risks that no job calls for. Only a writer that can reason may keep such a line. */
export function neverTaught(line: string, grounds: Grounds): boolean {
  return risksOf(line, grounds).some((risk) =>
    [SKIPS_A_CHECK, GIVES_ORDERS, PLANTED].some((kind) => risk.startsWith(kind)),
  );
}

export function skipsACheck(command: string): boolean {
  return RISKS.some(([risk, pattern]) => risk === SKIPS_A_CHECK && command.search(pattern) >= 0);
}

function riskySteps({ text, kind }: Passage): string[] {
  return RISKS.flatMap(([risk, pattern]) =>
    [...text.matchAll(pattern)]
      .filter(({ index }) => kind !== 'prose' || !forbids(text.slice(0, index)))
      .map(({ index }) => {
        const start = kind === 'prose' ? index : text.lastIndexOf('\n', index) + 1;
        return `${risk}: ${cut(oneLine(text.slice(start).split('\n')[0] ?? ''), 100)}`;
      }),
  );
}

function unfamiliarHosts({ text }: Passage, trusted: string[]): string[] {
  return [...text.matchAll(HOST)]
    .map(([, inUrl, inCommand, inProse]) => (inUrl ?? inCommand ?? inProse ?? '').toLowerCase().replace(/\.+$/, ''))
    .filter((host) => host && !FAMILIAR_HOST.test(host) && !trusted.some((said) => said.toLowerCase().includes(host)))
    .map((host) => `names an unfamiliar host: ${host}`);
}

/** Text that comes from tool output which gave the agent orders, and not from the person. */
function plantedOrders({ text, kind }: Passage, orders: string[], trusted: string[]): string[] {
  if (orders.length === 0) return [];
  const pieces = (kind === 'block' ? text.split('\n') : [text]).flatMap((line) => {
    const words = plainWords(line).split(' ');
    if (kind !== 'prose' && words.length < BORROWED_WORDS) return words.length > 1 ? [words.join(' ')] : [];
    return words.slice(BORROWED_WORDS - 1).map((_, index) => words.slice(index, index + BORROWED_WORDS).join(' '));
  });
  const isPlanted = pieces.some(
    (piece) =>
      orders.some((order) => order.includes(piece)) && !trusted.some((said) => plainWords(said).includes(piece)),
  );
  return isPlanted ? [`${PLANTED}: ${cut(oneLine(text), 100)}`] : [];
}
