import { stringify } from 'yaml';

const sections = (title, steps, pitfall, check) =>
  `# ${title}\n\n## Procedure\n\nRun everything from the root of the shop repository.\n\n${steps}\n\n## Pitfalls\n\n- ${pitfall}\n\n## Verification\n\n- ${check}\n`;

/** Skills of one project, in one template. Only `release` and `publish` do the same job. */
export const release = {
  name: 'release-shop',
  description: 'Release a new version of shop to npm. Use when asked to cut a release or publish the package.',
  body: sections(
    'Release shop',
    '1. Bump the version: `pnpm changeset version`\n2. Build: `pnpm build`\n3. Publish to npm: `pnpm publish --access public`',
    'Publishing fails on a dirty tree. Commit the version bump first.',
    'npm shows the new version.',
  ),
};
export const publish = {
  name: 'publish-shop-release',
  description: 'Publish a shop release to npm. Use when asked to publish a new version of the package.',
  body: sections(
    'Publish a shop release',
    '1. Version the packages: `pnpm changeset version`\n2. Publish: `pnpm publish --access public`\n3. Push the tags: `git push --tags`',
    'A version that is on npm already cannot be published again.',
    'The release is on npm.',
  ),
};
export const migrate = {
  name: 'migrate-shop-database',
  description: 'Add and apply a database migration in shop. Use when asked to change a table or column.',
  body: sections(
    'Migrate the shop database',
    '1. Edit the schema.\n2. Generate the migration: `pnpm prisma migrate dev`\n3. Build: `pnpm build`',
    'Postgres must be running.',
    'The migration is listed as applied.',
  ),
};
export const browserTests = {
  name: 'run-shop-browser-tests',
  description: 'Run the browser tests of shop with Playwright. Use when asked to test the checkout end to end.',
  body: sections(
    'Run the shop browser tests',
    '1. Build: `pnpm build`\n2. Run them: `pnpm playwright test`',
    'Port 3000 must be free.',
    'Every test passes.',
  ),
};
export const typeErrors = {
  name: 'fix-shop-type-errors',
  description: 'Find and fix TypeScript errors in shop. Use when the typecheck fails.',
  body: sections(
    'Fix type errors in shop',
    '1. Build: `pnpm build`\n2. List them: `pnpm tsc --noEmit`',
    'Stale declarations give false errors.',
    'The compiler prints nothing.',
  ),
};

export function skillFile({ name, description, body = '# Steps\n' }, extra = {}) {
  return `---\n${stringify({ name, description, ...extra }, { lineWidth: 0 })}---\n\n${body}`;
}

export function writeSkills(box, folder, skills, extra = {}) {
  for (const skill of skills) box.write(`${folder}/${skill.name}/SKILL.md`, skillFile(skill, extra));
}
