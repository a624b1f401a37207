import { confirm } from '@clack/prompts';
import { HarvestError } from '../../common/errors.js';

/** Throws unless the person says yes. */
export async function confirmErasing(question: string): Promise<void> {
  const answer = await confirm({
    message: `${question} This cannot be undone.`,
    initialValue: false,
    output: process.stderr,
  });
  if (answer !== true) throw new HarvestError('Cancelled. Nothing was erased.');
}
