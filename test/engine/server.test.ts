import { createServer } from 'node:net';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import Database from 'libsql';
import { freePort } from '../../engine/ports';
import { startServer } from '../../engine/temporal/server';
import { findTemporal } from '../../engine/temporal/binary';
import { afterTest, scratch, writeProgram } from './support';

it('keeps the very first workflow for years, with search attributes, and avoids a port that is taken', async () => {
  const dbFile = join(scratch(), 'temporal.db');
  const ports = { grpc: await freePort(), ui: await freePort() };
  const squatter = createServer().listen(ports.grpc, '127.0.0.1');
  afterTest(() => squatter.close());
  const server = await startServer({ binary: await findTemporal(process.env, () => undefined), dbFile, ports });
  afterTest(server.stop);

  const connection = await Connection.connect({ address: server.address });
  const searchAttributes = { MootClient: ['a'], MootProtocol: ['b'], MootStatus: ['c'] };
  const options = { workflowId: 'first', taskQueue: 'none', searchAttributes };
  await (await new Client({ connection }).workflow.start('any', options)).terminate();
  await connection.close();
  expect((await fetch(server.ui_url)).status).toBe(200);
  await server.stop();

  expect(server.ports.grpc).not.toBe(ports.grpc);
  expect(server.ports.ui).toBe(ports.ui);
  // The last timer is the one that deletes the workflow.
  const { due } = new Database(dbFile).prepare('SELECT max(visibility_timestamp) AS due FROM timer_tasks').get();
  expect(parseInt(due)).toBeGreaterThan(new Date().getFullYear() + 7);
});

it("reports a server's own reason for not starting", async () => {
  const folder = scratch();
  const binary = writeProgram(join(folder, 'temporal'), 'echo "Error: disk is full"; echo Usage; exit 1');
  await expect(startServer({ binary, dbFile: join(folder, 'db') })).rejects.toThrow(
    /did not start: Error: disk is full/,
  );
});
