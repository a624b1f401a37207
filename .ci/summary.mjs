// Usage: summary.mjs REPORTS [FAILED_STEP...]. REPORTS holds Vitest's JSON report of each test step, as <step>.json.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const [folder, ...failedSteps] = process.argv.slice(2);
const reports = new Map(
  readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => [basename(name, '.json'), JSON.parse(readFileSync(join(folder, name), 'utf8'))]),
);

const passed = total('numPassedTests');
const skipped = total('numPendingTests') + total('numTodoTests');
// A step that failed with no failing test to show for it, such as the linter, counts as one failure.
const failed = total('numFailedTests') + failedSteps.filter((step) => !reports.get(step)?.numFailedTests).length;

if (failedSteps.length > 0) console.log(`\nFailed steps: ${failedSteps.join(', ')}`);
console.log(`\n${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;

/**
 * @param {string} field
 * @returns {number}
 */
function total(field) {
  return [...reports.values()].reduce((sum, report) => sum + report[field], 0);
}
