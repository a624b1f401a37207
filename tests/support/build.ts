import { execSync } from 'node:child_process';

/** Tests run the built `harvest`, so it must match the source. */
export default function build() {
  execSync('npm run --silent build', { stdio: ['ignore', 2, 2] });
}
