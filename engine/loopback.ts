import { request } from 'node:http';

const TIMEOUT_MS = 3000;

/** The body of a 200 from a server on this machine, which may not be up yet. Never through a proxy. */
export function callLoopback(url: string, body?: object): Promise<string | undefined> {
  return new Promise((resolve) => {
    const options = { method: body ? 'POST' : 'GET', agent: false, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const call = request(url, options, (response) => {
      let text = '';
      response.on('data', (chunk: Buffer) => (text += chunk.toString()));
      response.on('close', () => resolve(response.complete && response.statusCode === 200 ? text : undefined));
    });
    call.on('error', () => resolve(undefined)).end(body && JSON.stringify(body));
  });
}
