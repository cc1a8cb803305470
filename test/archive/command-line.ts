import { createProgram } from '../../cli/program';
import { InputError, MootError } from '../../domain/errors';
import { freePort } from '../../engine/ports';
import { newFolder, type Place } from './places';

/** Runs moot's commands in this process. TEMPORAL_ADDRESS is a closed port unless it is given. */
export async function commandsIn(place: Place, given: NodeJS.ProcessEnv) {
  const cwd = newFolder();
  const env: NodeJS.ProcessEnv = { MOOT_HOME: place.home, TEMPORAL_ADDRESS: `127.0.0.1:${await freePort()}`, ...given };

  async function moot(...args: string[]) {
    const result = { code: 0, out: '', err: '' };
    const [program, before] = [createProgram(), process.cwd()];
    jest.replaceProperty(process, 'env', env);
    jest.spyOn(process.stdout, 'write').mockImplementation((text, done) => {
      result.out += text;
      if (typeof done === 'function') (done as () => void)();
      return true;
    });
    jest.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((result.err += text)));
    process.chdir(cwd);
    try {
      await program.parseAsync(args, { from: 'user' });
      return { ...result, code: Number(process.exitCode ?? 0) };
    } catch (error) {
      if (!(error instanceof MootError)) throw error;
      return { ...result, code: error instanceof InputError ? 2 : 1, err: result.err + error.message };
    } finally {
      process.chdir(before);
      process.exitCode = undefined;
      jest.restoreAllMocks();
    }
  }

  async function json(...args: string[]) {
    const { code, out, err } = await moot(...args, '--json');
    if (code !== 0) throw new Error(`moot ${args.join(' ')} exited ${code}: ${err}${out}`);
    return JSON.parse(out);
  }
  return { cwd, env, moot, json };
}
