import type { LoadedSource } from '../../domain/evidence/source';
import { asAttribute } from '../render';

/** What may follow a name: ", p. 4", " (Risks)", "#page=2", " page 3". */
const LOCATION = /[,;:#([§]| [-–—] | (?:pp?\.? ?\d|(?:pages?|sheet|section|rows?|lines?|location)\b)/g;

export function citedUrl(cited: string): URL | undefined {
  const text = /\bhttps?:\/\/[^\s<>"]+|^www\.[^\s<>"/]+\/[^\s<>"]*/i
    .exec(cited.trim())?.[0]
    .replace(/[.,;:)\]]{1,5}$/, '');
  const address = text?.replace(/^www\./i, 'https://$&');
  return address && URL.canParse(address) ? new URL(address) : undefined;
}

export function sourceAt<Source extends LoadedSource>(url: URL, sources: Source[]): Source | undefined {
  const place = ({ host, pathname, search }: URL): string => host + pathname.replace(/\/$/, '') + search;
  return sources.find(({ ref }) => {
    const address = ref.url ?? ref.name;
    return URL.canParse(address) && place(new URL(address)) === place(url);
  });
}

/** The one source that a name can mean. A name that fits several means none. */
export function sourceNamed<Source extends LoadedSource>(cited: string, sources: Source[]): Source | undefined {
  const names = sources.map((source) => ({ source, name: plain(source.ref.name) }));
  const full = plain(cited.slice(0, 2200));
  const unwrapped = full.replace(/^(?:[[(‹'`*“ ]|source(?::| name=)|name=)+/, '');
  const cuts = [...unwrapped.matchAll(LOCATION)].slice(0, 20).map(({ index }) => unwrapped.slice(0, index));
  const guesses = [unwrapped, ...cuts.reverse()].map((guess) => guess.replace(/[\])›'`*”. ]{1,10}$/, ''));

  for (const guess of [full, ...guesses].filter(Boolean)) {
    const tests = [
      (name: string) => name === guess,
      (name: string) => guess.endsWith(`/${name}`),
      (name: string) => name.endsWith(`/${guess}`),
      (name: string) => `/${guess}`.endsWith(`/${stem(name)}`),
      (name: string) => stem(name).endsWith(`/${guess}`),
    ];
    for (const test of tests) {
      const fitting = names.filter(({ name }) => test(name));
      if (fitting.length > 0) return fitting.length === 1 ? fitting[0]?.source : undefined;
    }
  }
  return undefined;
}

function plain(name: string): string {
  return asAttribute(name).normalize('NFKC').toLowerCase().replaceAll('\\', '/');
}

function stem(name: string): string {
  return name.replace(/(?<=[^/])\.[a-z\d]{1,8}$/, '');
}
