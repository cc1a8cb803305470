/** What went wrong in copying a token, if that shows. It never repeats any of the token. */
export function pasteProblem(token: string): string | undefined {
  const faults: [RegExp, string][] = [
    [/[^\s!-~]/u, 'has a character that no token has, such as a curly quote or "…"'],
    [/^Bearer\s/i, 'begins with the word "Bearer"'],
    [/^(export\s+)?[A-Z][A-Z\d_]*=[^=]/, "begins with a variable's name"],
    [/^["'`<]|["'`>]$/, 'has quotes or brackets around it'],
    [/\s/, 'has a space or a line break in it'],
  ];
  const fault = faults.find(([pattern]) => pattern.test(token))?.[1];
  return fault && `This token seems badly pasted: it ${fault}. Copy the token alone, and try again.`;
}
