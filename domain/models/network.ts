interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** The environment's proxies as URLs, however they were typed. `refuse` hears of a variable that is no URL. */
export function proxiesOf(env: Record<string, string | undefined>, refuse: (variable: string) => never): Proxies {
  const read = (variable: string): string => (env[variable.toLowerCase()] || env[variable] || '').trim();
  const urlOf = (variable: string): string => {
    const value = read(variable);
    const url = value === '' || value.includes('://') ? value : `http://${value}`;
    return url === '' || (/^https?:/i.test(url) && URL.canParse(url)) ? url : refuse(variable);
  };
  return { httpProxy: urlOf('HTTP_PROXY'), httpsProxy: urlOf('HTTPS_PROXY'), noProxy: read('NO_PROXY') };
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}
