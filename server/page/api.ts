import { announceChange } from './changes';

const TOKEN = 'moot.token';
/** The event of a token that has stopped working. */
export const SIGNED_OUT = 'moot:signed-out';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The token lives in this tab alone. With no cookie, another site has nothing to ride on. */
export const token = {
  get: (): string | null => sessionStorage.getItem(TOKEN),
  set: (value: string): void => sessionStorage.setItem(TOKEN, value),
  forget: (): void => sessionStorage.removeItem(TOKEN),
};

export async function send(
  path: string,
  init: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const bearer = token.get();
  const headers = { ...init.headers, ...(bearer && { authorization: `Bearer ${bearer}` }) };
  const response = await fetch(path, { ...init, headers }).catch(() => {
    throw new ApiError(0, 'The server does not answer.');
  });
  if (response.ok && init.method === 'POST' && path !== 'estimates') announceChange();
  if (response.ok) return response;
  if (response.status === 401 && path !== 'session') dispatchEvent(new Event(SIGNED_OUT));
  const { error, message = error } = (await response.json().catch(() => ({}))) as { error?: string; message?: string };
  throw new ApiError(response.status, message ?? `The server answered ${response.status}.`);
}

export async function get<Result>(path: string, query: Record<string, string | number> = {}): Promise<Result> {
  const given = Object.entries(query).filter(([, value]) => value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return (await send(given.length > 0 ? `${path}?${search}` : path)).json() as Promise<Result>;
}

export async function post<Result>(
  path: string,
  fields: Record<string, unknown>,
  files: File[] = [],
  headers: Record<string, string> = {},
): Promise<Result> {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) form.append(name, typeof value === 'string' ? value : JSON.stringify(value));
  }
  for (const file of files) form.append('files', file);
  return (await send(path, { method: 'POST', body: form, headers })).json() as Promise<Result>;
}

export const debatePath = (id: string): string => `debates/${encodeURIComponent(id)}`;
export const debateLink = (id: string, tab = ''): string => `#/${debatePath(id)}${tab && `/${tab}`}`;
