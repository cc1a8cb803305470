import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { ToolServer } from '../../domain/config/tools';
import type { Watch } from './session';

const KEPT_OF_STDERR = 2000;
const GRACE_MS = 500;

/** The SDK's own adds HOME and other variables, reads a flood to its end, and leaves behind whatever `npx` started. */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private child?: ChildProcessWithoutNullStreams;
  private readonly buffer = new ReadBuffer();
  private stderr = '';

  constructor(
    private readonly server: ToolServer,
    private readonly watch: Watch,
  ) {}

  async start(): Promise<void> {
    const { command: [program = '', ...args] = [], cwd, variables, env: names } = this.server;
    const env = Object.fromEntries(['PATH', ...names].map((name) => [name, variables[name]]));
    const child = (this.child = spawn(program, args, { cwd, env, detached: true }));
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      this.watch.fail(`could not be started: ${program} ${code === 'ENOENT' ? 'was not found' : `gave ${code}`}`),
    );
    child.on('exit', () => this.kill());
    child.on('close', (code, signal) => this.watch.fail(`ended (${signal ?? `code ${code}`})`, this.stderr));
    // A closed pipe shows as the server's end.
    child.stdin.on('error', () => undefined);
    child.stdout.on('data', (chunk: Buffer) => this.read(chunk));
    child.stderr.on('data', (chunk: Buffer) => {
      if (this.watch.admits(chunk.length, 0)) this.stderr = (this.stderr + chunk.toString()).slice(-KEPT_OF_STDERR);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const { child } = this;
    if (child?.pid && child.exitCode === null && child.signalCode === null) {
      const timer = setTimeout(() => this.kill(), GRACE_MS);
      const exit = once(child, 'exit');
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      await exit.finally(() => clearTimeout(timer));
    }
    this.onclose?.();
  }

  private read(chunk: Buffer): void {
    if (!this.watch.admits(chunk.length, 0)) return;
    this.buffer.append(chunk);
    for (;;) {
      let message: JSONRPCMessage | null | undefined;
      try {
        message = this.buffer.readMessage();
      } catch {
        // Servers print banners and logs here too.
      }
      if (message === null || !this.watch.admits(0, 1)) return;
      if (message) this.onmessage?.(message);
    }
  }

  private kill(): void {
    try {
      if (this.child?.pid) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // Its process group has ended.
    }
  }
}
