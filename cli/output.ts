import { printable } from '../domain/text/printable';

export const EXIT = { done: 0, failed: 1, badInput: 2, waitingForReview: 3, interrupted: 130 } as const;

/** Progress and problems, on stderr. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** A command's result, on stdout: the value itself under `--json`, and otherwise its rendering. */
export function printResult(options: { json?: boolean }, value: unknown, render: () => string): void {
  process.stdout.write(`${options.json ? toJson(value) : printable(render()).trimEnd()}\n`);
}

/** JSON escapes the C0 controls itself, but terminals obey the C1 range too. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`);
}

export function columns(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, index) => Math.max(...rows.map((row) => row[index]?.length ?? 0)));
  const line = (row: string[]): string => row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('  ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}
