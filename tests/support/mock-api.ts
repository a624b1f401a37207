import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A Messages API on loopback for the real Claude Code binary, closed when the test ends.
 *
 * `script` is a function of the request, or a list of replies whose last one repeats. A reply is one of:
 * - `{ output }`: structured output
 * - `{ text }`
 * - `{ tool: 'Bash', input }`: a tool call, whose result comes back as the next request
 * - `{ status, type, message, headers }`: an error
 * - `{ hang: true }`
 * The first three may carry `headers` and `usage: { input_tokens, output_tokens }`.
 */
export async function mockApi(script = [{ text: 'ok' }]) {
  const api = await startMockApi(script);
  onTestFinished(api.close);
  return api;
}

/** The same for `beforeAll` and for scripts, which call `close` themselves. */
export async function startMockApi(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => '');
    if (!raw || incoming.url.split('?')[0] !== '/v1/messages') return response.writeHead(404).end();
    const request = describeRequest(raw, incoming.headers);
    const index = requests.push(request) - 1;
    const reply = Array.isArray(script) ? (script[index] ?? script.at(-1)) : await script(request, index);
    if (reply.status) sendError(response, reply);
    else if (!reply.hang) sendMessage(response, reply, request.body.model);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Each is `{ raw, body, headers, system, prompt, tools, schema }`; `prompt` is the text of all messages. */
    requests,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** The reply to a subscriber (see `logIn`) who has used up the plan. */
export function usageLimit(resetsAt) {
  const limit = 'anthropic-ratelimit-unified';
  return {
    status: 429,
    type: 'rate_limit_error',
    headers: {
      [`${limit}-status`]: 'rejected',
      [`${limit}-reset`]: String(Math.round(resetsAt / 1000)),
      [`${limit}-representative-claim`]: 'five_hour',
    },
  };
}

function describeRequest(raw, headers) {
  const body = JSON.parse(raw);
  const tools = body.tools ?? [];
  return {
    raw,
    body,
    headers,
    system: textOf(body.system),
    prompt: textOf(body.messages),
    tools: tools.map(({ name }) => name),
    schema: tools.find(({ name }) => name === 'StructuredOutput')?.input_schema,
  };
}

function textOf(content = '') {
  if (typeof content === 'string') return content;
  return content.map((part) => part.text ?? textOf(part.content)).join('\n');
}

function sendError(response, { status, type = 'api_error', message = 'Scripted failure', headers }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error: { type, message } }));
}

function sendMessage(response, reply, model) {
  const { input_tokens = 100, output_tokens = 20 } = reply.usage ?? {};
  const tool = 'output' in reply ? 'StructuredOutput' : reply.tool;
  const unique = randomUUID().replaceAll('-', '');
  const usage = { input_tokens, output_tokens: 1 };
  const events = {
    message_start: { message: { id: `msg_${unique}`, type: 'message', role: 'assistant', model, content: [], usage } },
    content_block_start: {
      index: 0,
      content_block: tool
        ? { type: 'tool_use', id: `toolu_${unique}`, name: tool, input: {} }
        : { type: 'text', text: '' },
    },
    content_block_delta: {
      index: 0,
      delta: tool
        ? { type: 'input_json_delta', partial_json: JSON.stringify(reply.output ?? reply.input) }
        : { type: 'text_delta', text: reply.text },
    },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage: { output_tokens } },
    message_stop: {},
  };
  response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
  for (const [type, data] of Object.entries(events)) {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  }
  response.end();
}
