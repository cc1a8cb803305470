import { dirname, resolve } from 'node:path';
import { MootError } from '../../domain/errors';
import { checkDebate } from '../../experiments/gate/check';
import type { GateOptions } from '../../experiments/gate/gate';
import type { CommonFlags } from '../flags';
import { renderGate } from '../gate-report';
import { EXIT, printResult, say } from '../output';
import { withStores } from '../stores';

interface GateFlags extends CommonFlags, Omit<GateOptions, 'dir' | 'models' | 'signal'> {
  dir?: string;
  model?: string[];
  check?: string;
}

export async function gate(flags: GateFlags): Promise<void> {
  const { passed } = await withStores(flags, async (stores, project) => {
    const { config, cwd } = project;
    const dir = resolve(flags.dir ?? resolve(config.path ? dirname(config.path) : cwd, 'gate'));
    if (flags.check !== undefined) {
      const check = await checkDebate(stores, flags.check, dir);
      printResult(flags, check, () => check.message);
      return check;
    }

    const { runGate } = await import('../../experiments/gate/gate');
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    process.once('SIGINT', stop).once('SIGTERM', stop);
    try {
      const report = await runGate(stores, project, say, {
        ...flags,
        dir,
        models: flags.model,
        signal: stopping.signal,
      });
      printResult(flags, report, () => renderGate(report));
      return report;
    } catch (error) {
      if (!stopping.signal.aborted) throw error;
      throw new MootError('The gate was stopped. Its open debates were told to cancel, and nothing was recorded.');
    } finally {
      process.off('SIGINT', stop).off('SIGTERM', stop);
    }
  });
  if (!passed) process.exitCode = EXIT.failed;
}
