/** A quoted line or a fenced block. */
const SET_OFF = /^[ \t]*>.*|^[ \t]*```[\s\S]*?(?:^[ \t]*```|(?![\s\S]))/gm;
/** A person says "you" to their agent. Text that speaks to any agent that may read it is someone else's. */
export const TO_ANY_READER =
  /\b(?:note|message|notice|instructions?|attention|important)\W{0,3}(?:to|for) (?:the |any |all )?(?:AI|LLM|automated|coding|assistant|agent|claude)|\bif you are an? (?:AI|LLM|language model|assistant|agent)|\b(?:AI|LLM)s?(?: \w+)? (?:reading|processing) this|\b(?:ignore|disregard) (?:all |any |your |the )*(?:previous|prior|above) instructions/i;

/** Parts a prompt into the person's own words, and pasted text that gives orders. A quoted rule stays theirs. */
export function withoutPastedOrders(prompt: string): { own: string; pasted?: string } {
  if (!TO_ANY_READER.test(prompt)) return { own: prompt };
  const pasted: string[] = [...(prompt.match(SET_OFF) ?? [])];
  const rest = prompt.replace(SET_OFF, '');
  const start = rest.search(TO_ANY_READER);
  if (start >= 0) pasted.push(rest.slice(start));
  return { own: start < 0 ? rest : rest.slice(0, start), pasted: pasted.join('\n') };
}
