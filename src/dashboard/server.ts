import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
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
    .onError((error, c) => c.text(`${error.message}\n`, 500));
}
