/** A tag such as `de` or `pt-BR` by its English name. A name stays as it is. */
export function languageName(language: string): string {
  if (!/^[a-z]{2,3}(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3}))?$/i.test(language)) return language;
  return new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(language.replace('_', '-')) ?? language;
}
