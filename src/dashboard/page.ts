import { createHash } from 'node:crypto';
import { HarvestError } from '../common/errors.js';
import { packageFile, readTextIfPresent } from '../common/files.js';
import type { Dashboard } from './types.js';

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath fill='%231f7a55' d='M1 2h4v13H1zm5 5h4v8H6zm5 5h4v3h-4z'/%3E%3C/svg%3E";

/** One file that needs nothing else. Its policy lets only its own script and style run, and forbids every request. */
export function renderPage(data: Dashboard): string {
  const [script, style] = [built('page.js'), built('page.css')];
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  // With no `<` left, nothing in the data can end its element or open a comment.
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>skill-harvester</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. harvest dashboard --json prints the same figures.</noscript>
<div id="page"></div>
<script id="data" type="application/json">${json}</script>
<script>${script}</script>
</body>
</html>
`;
}

function built(name: string): string {
  const path = packageFile(`dist/web/${name}`);
  const text = readTextIfPresent(path);
  if (text === undefined)
    throw new HarvestError(`${path} is missing. Run npm run build, or install the package again.`);
  return text;
}

function hashOf(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
