import * as ipaddr from 'ipaddr.js';
import { isAllowed } from './hosts';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** A public address, or one that `allowed` names itself. `localhost` names the loopback addresses. */
export function mayConnect(address: string, url: URL, allowed: string[]): boolean {
  if (!ipaddr.isValid(address) || address.includes('%')) return false;
  const parsed = ipaddr.process(address);
  const isV6 = parsed.kind() === 'ipv6';
  if (parsed.range() === 'unicast' && (!isV6 || parsed.match(GLOBAL_IPV6))) return true;

  const hosts = [isV6 ? `[${parsed}]` : `${parsed}`, ...(parsed.range() === 'loopback' ? ['localhost'] : [])];
  const exact = allowed.filter((entry) => !entry.includes('*'));
  return hosts.some((host) => isAllowed(new URL(`${url.protocol}//${host}:${url.port}`), exact));
}
