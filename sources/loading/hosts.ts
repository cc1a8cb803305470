/** Whether `grounding.allowed` lists a URL's host, as `host` (any port), `host:port` or `*.host` (its subdomains). */
export function isAllowed(url: URL, allowed: string[]): boolean {
  if (url.protocol !== 'https:' && url.protocol !== 'http:') return false;
  const host = url.hostname.replace(/\.$/, '');
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  return allowed.some((text) => {
    const entry = parseEntry(text);
    if (!entry || (entry.port !== undefined && entry.port !== port)) return false;
    return entry.subdomains ? host.endsWith(`.${entry.host}`) : host === entry.host;
  });
}

/** An entry that goes on to a path allows nothing, since it would allow more than it seems to. */
function parseEntry(text: string): { host: string; port?: number; subdomains: boolean } | undefined {
  const trimmed = text.trim().replace(/^https?:\/\/|\/$/gi, '');
  const entry = /^[\da-f]*(:[\da-f]*){2,}$/i.test(trimmed) ? `[${trimmed}]` : trimmed;
  const [, star, host, port] = /^(\*\.)?(\[[^\]]+\]|[^:/@?#*\\]+)(?::(\d+))?$/.exec(entry) ?? [];
  if (!host || !URL.canParse(`http://${host}`)) return undefined;
  const { hostname } = new URL(`http://${host}`);
  return { host: hostname.replace(/\.$/, ''), port: port ? Number(port) : undefined, subdomains: Boolean(star) };
}
