import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { DebateRecord } from '../../client';
import { sentences } from '../../test/support/model-server-sample';
import { atLeast, atMost, figure, percent, seconds, type Scenario } from './figures';
import { lifelike } from './replies';
import { briefFor, withRig } from './rig';

const FILES = 1000;
const SENTENCES = 20;

export const files: Scenario = {
  about: `\`moot run\` over 1,000 text files of ${SENTENCES} sentences, with models that answer at once`,
  run: () =>
    withRig(async ({ models, project, footprint }) => {
      models.script = lifelike;
      mkdirSync(join(project.cwd, 'notes'));
      const say = sentences();
      for (let nth = 0; nth < FILES; nth++)
        project.write(`notes/note-${nth}.txt`, Array.from({ length: SENTENCES }, say).join(' '));

      const [began, before] = [Date.now(), footprint()];
      const { out, err, code } = await project.moot('run', briefFor(0).question, '--source', 'notes', '--json');
      const whole = Date.now() - began;
      if (code !== 0) throw new Error(err.slice(-2000));
      const { worker, server } = footprint();
      const { coverage, usage } = JSON.parse(out) as DebateRecord;
      return [
        atMost(12_000, 'the whole debate', whole, seconds),
        atLeast(1, 'of the text read', coverage?.share ?? 0, percent),
        figure('calls', usage.calls),
        figure("the worker's CPU", worker.cpuMs - before.worker.cpuMs, seconds),
        figure("the server's CPU", server.cpuMs - before.server.cpuMs, seconds),
      ];
    }),
};
