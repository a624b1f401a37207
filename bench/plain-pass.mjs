// What a scan is measured against: every line of every log, read with readline and parsed.
import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const [folder] = process.argv.slice(2);
for (const path of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.jsonl'))) {
  for await (const line of createInterface({ input: createReadStream(join(folder, path)), crlfDelay: Infinity })) {
    if (line) JSON.parse(line);
  }
}
