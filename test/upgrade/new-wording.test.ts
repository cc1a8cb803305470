import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from '@temporalio/worker';
import { openArchive } from '../../archive/archive';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';

const h = useHarness({ MOOT_ENCRYPTION_KEY: Buffer.alloc(32, 7).toString('base64') }, { fromSource: true });
const [OLD, NEW] = ['Give your own opening position', 'State your first view'];

test('after an upgrade that changes a prompt, the archive and the record have what was really sent', async () => {
  h.models.script = (request) => (kindOf(request) === 'memo' ? { fault: 'hang' } : undefined);
  const moot = await h.connect();
  const { id } = await moot.start({ brief: BRIEF });
  await until(() => h.requests('memo').length);
  const before = await moot.show(id);

  const code = readFileSync(join(__dirname, '../../dist/workflow-bundle.js'), 'utf8').replace(OLD, NEW);
  const create = Worker.create.bind(Worker);
  await h.withoutWorker(async () => {
    h.models.script = undefined;
    jest.spyOn(Worker, 'create').mockImplementationOnce((options) => create({ ...options, workflowBundle: { code } }));
  });
  const after = await moot.watch(id);
  expect(after).toMatchObject({ status: 'completed', turns: expect.arrayContaining(before.turns) });

  const archive = await openArchive({ home: h.home, env: h.env });
  const events = await archive.events(id).finally(() => archive.close());
  const archived = events.flatMap((event) =>
    event.type === 'call' && 'messages' in event.prompt ? [event.prompt.messages] : [],
  );
  const sent = h.requests().map(({ messages }) => messages);
  expect(archived).toHaveLength(21);
  for (const messages of archived) expect(sent).toContainEqual(messages);

  const later = await moot.run({ brief: BRIEF });
  expect(h.requests('position').at(-1)!.text).toContain(NEW);
  expect(later.turns[0]!.prompt_version).not.toBe(
    after.turns.find(({ key }) => key === later.turns[0]!.key)!.prompt_version,
  );
});
