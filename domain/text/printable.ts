/** Drops what could move a terminal's cursor or reorder its text. Tabs and line feeds stay. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, '');
}

export function oneLine(text: string, most = Infinity): string {
  const line = printable(text.replace(/\s+/g, ' ')).trim();
  return line.length > most ? `${line.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}
