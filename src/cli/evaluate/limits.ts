/** The budget names the night's settings, and a run by hand has its own. */
export function withOwnLimits(message: string): string {
  return message.replace('(limits.', '(prove.benchLimits.');
}
