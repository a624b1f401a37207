/** Fields that only a record of Claude Code, Codex or Gemini has. */
const LOG_RECORD = /"(?:parentUuid|leafUuid|isSidechain)"\s*:|"type"\s*:\s*"(?:session_meta|response_item|gemini)"/;

/** What is wrong with a log that an editor or a tool has saved again in a shape that no reader takes, and the cure. */
export function resavedProblem(head: Buffer, path: string): string | undefined {
  const mark = head.subarray(0, 2).toString('hex');
  if (mark === 'fffe' || mark === 'feff') return 'It is UTF-16 text. Save it as UTF-8.';
  const opening = head.subarray(0, 64).toString().trimStart();
  const isArray = /^\[\s*\{/.test(opening);
  // Gemini's own .json chats are indented, so only a file named as JSONL is wrong to be.
  const isIndented = /^\{\s*[\r\n]/.test(opening) && /\.jsonl$/i.test(path);
  const hasOnlyCr = opening.startsWith('{"') && !head.includes('\n') && head.includes('}\r{');
  if (!(isArray || isIndented || hasOnlyCr) || !LOG_RECORD.test(head.toString())) return undefined;
  if (hasOnlyCr) return "Its lines end in CR alone. Convert it with: tr '\\r' '\\n' < OLD > NEW.jsonl";
  const [shape, filter] = isArray ? ['one JSON array', "'.[]'"] : ['indented JSON', '.'];
  return `It is ${shape}, and a log has one record on each line. Convert it with: jq -c ${filter} OLD > NEW.jsonl`;
}
