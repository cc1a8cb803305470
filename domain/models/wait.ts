/** A request is held back until then. */
export interface Waiting {
  cause: 'rate_limit' | 'loading';
  until: string;
}

export function describeWait({ cause, until }: Waiting): string {
  const seconds = Math.max(1, Math.round((Date.parse(until) - Date.now()) / 1000));
  return cause === 'loading' ? 'waiting for the model to load' : `waiting ${seconds} s for the rate limit`;
}
