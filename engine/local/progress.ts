import { printable } from '../../domain/text/printable';

export interface ProgressUpdate {
  label: string;
  /** In bytes. */
  done: number;
  total: number;
}
export type OnProgress = (update: ProgressUpdate) => void;

interface Output {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

const BAR_WIDTH = 24;

/** A bar that redraws itself on a terminal, and otherwise a plain line for each tenth. */
export function progressBar(output: Output): OnProgress {
  let shown = '';
  return ({ label, done, total }) => {
    const share = Math.min(1, done / total);
    const percent = Math.floor(share * 100);
    const step = `${label} ${output.isTTY ? percent : Math.floor(percent / 10)}`;
    if (step === shown) return;
    shown = step;

    const amount = `${percent}% of ${Math.ceil(total / 1e6)} MB`;
    if (!output.isTTY) return void output.write(`${printable(label)}: ${amount}\n`);
    const bar = '█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    const line = `${bar} ${amount}  ${printable(label)}`.slice(0, (output.columns || 80) - 1);
    output.write(`\r\x1b[K${line}${percent === 100 ? '\n' : ''}`);
  };
}
