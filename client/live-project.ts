import { dirname } from 'node:path';
import type { Project } from './project';
import { withDotEnv } from '../config/dotenv';
import { loadConfig } from '../config/load';

/** A server's project, which a retry reads again. Who may use the server, and its archive, stay as they were at its start. */
export class LiveProject {
  private inFiles: NodeJS.ProcessEnv;

  constructor(public current: Project) {
    this.inFiles = this.withFiles({});
  }

  async reload(): Promise<Project> {
    const { cwd, config } = this.current;
    if (config.path === undefined) return this.current;
    const inFiles = this.withFiles({});
    // The process still has the values that .env had at its start, and they would win over the mended ones.
    const keys = Object.values(config.providers).flatMap(({ api_key_env, api_key }) =>
      api_key_env && api_key ? [[api_key_env, api_key] as const] : [],
    );
    const kept = [...Object.entries(this.current.env), ...keys].filter(
      ([name]) => inFiles[name] === this.inFiles[name],
    );
    const env = this.withFiles(Object.fromEntries(kept));
    const mended = await loadConfig({ path: config.path, cwd, env });
    this.inFiles = inFiles;
    this.current = { ...this.current, env, config: { ...mended, server: config.server, archive: config.archive } };
    return this.current;
  }

  private withFiles(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    const { cwd, config } = this.current;
    return config.path === undefined ? env : [cwd, dirname(config.path)].reduce(withDotEnv, env);
  }
}
