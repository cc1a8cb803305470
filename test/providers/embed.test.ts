import { bagOfWords } from '../support/model-server-embeddings';
import { APIS, http, request, useModels } from './harness';

const world = useModels();
const embed = (api: (typeof APIS)[number], texts: string[]) =>
  world.models.embed(world.provider(api), { ...request(), texts });
const texts = Array.from({ length: 40 }, (_, nth) => `t ${nth + 10}`);

describe.each(APIS)('%s', (api) => {
  test('gives a vector for each text, in batches', async () => {
    expect(await embed(api, texts)).toEqual({
      ok: true,
      vectors: texts.map(bagOfWords),
      tokens: { input: 40, output: 0 },
    });
    expect(world.server.embeddings.map((seen) => seen.texts.length)).toEqual([32, 8]);
  });

  test('a fault keeps the count of what was served', async () => {
    world.server.embedScript = (seen) => (seen.texts.length < 32 ? { fault: 'no_money' } : undefined);
    expect(await embed(api, texts)).toMatchObject({ fault: { kind: 'billing' }, tokens: { input: 32 } });
  });

  test.each([[[[1]]], [[[1], [1, 2]]], [[[], []]]])('%j is no answer for two texts', async (vectors) => {
    world.server.embedScript = () => ({ vectors });
    expect(await embed(api, ['a', 'b'])).toMatchObject({ fault: { kind: 'bad_response' } });
  });
});

test('vectors are put in the order of their indexes', async () => {
  world.server.embedScript = () => http(200, { data: [{ index: 1, embedding: [2] }, { embedding: [1] }] });
  expect(await embed('openai', ['a', 'b'])).toMatchObject({ vectors: [[1], [2]], tokens: { input: null } });
});
