import { cut, oneLine } from '../../common/text/cut.js';

const MESSAGE =
  /"\$\(cat <<[\s\S]*?(?:\n\s*\)"|$)|(?<=(?:-a?m|--message|--title|--body|--notes)[ =])(?:"[^"]*(?:"|$)|'[^']*(?:'|$))/g;
const TRIMMING =
  / 2>(?:&1|\/dev\/null)| \| (?:tail|head)(?: -n)?(?: -?\d+)?(?= *(?:$|[;&\n]))|^cd \. && |(?<=\bgit) -C \.(?= )/g;

export function field(name: string, value: string | string[] | false | undefined): string {
  const text = Array.isArray(value) ? value.join(', ') : value;
  return text ? `${name}: ${text}` : '';
}

export function lines(all: (string | false | undefined)[], indent = ''): string {
  return all.filter(Boolean).join(`\n${indent}`);
}

export function quoted(text: string, limit = 160): string {
  return JSON.stringify(brief(text, limit));
}

export function code(text: string): string {
  return `\`${brief(text, 200)}\``;
}

/** A command without that day's message, and without what only trims its output. */
export function commandText(command: string): string {
  return code(
    command
      .replace(MESSAGE, (text) => (/^"<\w+>"$/.test(text) ? text : '"<text>"'))
      .replace(TRIMMING, '')
      .replace(/ <<-?\s*['"]?\w+['"]?[^\n]*\n[\s\S]*/, ' <<…'),
  );
}

export function brief(text: string, limit: number): string {
  return cut(oneLine(text), limit);
}
