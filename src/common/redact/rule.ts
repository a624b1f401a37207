export interface Rule {
  kind: string | ((match: RegExpExecArray) => string);
  /**
   * Global. The secret is the last group that took part, or the whole match, and it must end the match.
   * To stay linear, a repeat is either bounded or cannot be entered again from inside the text that it ran over.
   * `x{n,}` and repeated groups need a bound too: they overflow the engine's stack on a run of several megabytes.
   */
  pattern: RegExp;
  accept?: (secret: string, match: RegExpExecArray) => boolean;
}

/** Most text holds no secret, so rules run only where one cheap search finds a sign of theirs. */
export interface RuleSet {
  trigger: Pick<RegExp, 'test'>;
  /** The trigger is tried only on the text around the words that secrets go by. */
  isLabelled?: boolean;
  rules: Rule[];
}

// A value in quotes (which are escaped inside a JSON string) or a bare one. The quotes stay.
export const QUOTED = String.raw`\\"([^"\\\n]{1,2000})(?=\\")|"(?! )((?:[^"\\\n]|\\.){1,2000})(?=")|'(?! )([^'\n]{1,2000})(?=')`;
export const ARGUMENT = String.raw`(?:${QUOTED}|["']?([^\s"'\x60;|\\]+))`;
