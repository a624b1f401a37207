import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { html } from 'hono/html';
import { secureHeaders } from 'hono/secure-headers';
import { codeOf, HarvestError, messageOf } from '../common/errors.js';

export interface Serving {
  url: string;
  close(): void;
}

const LOOPBACK = '127.0.0.1';
// Any port, since a tunnel may change it. A site that points its own name at this machine still sends that name.
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

/** Serves one page, made anew for each visit. Port 0 is any free one. */
export async function servePage(render: () => Promise<string>, port: number): Promise<Serving> {
  const server = createServer(getRequestListener(appFor(render).fetch));
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (cause) {
    const why = codeOf(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
    throw new HarvestError(`Cannot serve on port ${port}: ${why}. Choose another, or leave out --port.`, { cause });
  }
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

function appFor(render: () => Promise<string>): Hono {
  let rendering: Promise<string> | undefined;
  return new Hono()
    .use(secureHeaders({ xFrameOptions: 'DENY', strictTransportSecurity: false }))
    .use(async (c, next) => {
      c.header('Cache-Control', 'no-store');
      if (OWN_HOST.test(c.req.header('Host') ?? '')) return next();
      return c.text(`The dashboard answers only to ${LOOPBACK} and localhost.\n`, 403);
    })
    .get('/', async (c) => {
      // Visits that overlap share the work.
      rendering ??= render().finally(() => {
        rendering = undefined;
      });
      return c.html(await rendering);
    })
    .all('/', (c) => c.text('The dashboard is read-only.\n', 405, { Allow: 'GET, HEAD' }))
    .onError((error, c) => c.html(errorPage(error.message), 500));
}

function errorPage(message: string): ReturnType<typeof html> {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>skill-harvester</title>
<body style="max-width: 44rem; margin: 3rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere">
<h1>The dashboard cannot be shown</h1>
<p style="white-space: pre-wrap">${message}</p>
<p>Reload the page when that is put right.</p>
</body>
</html>`;
}
