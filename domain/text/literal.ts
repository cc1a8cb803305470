/** The text as part of a regular expression with the `u` flag, in which it matches only itself. */
export function literal(text: string): string {
  return text.replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
}
