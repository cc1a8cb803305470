// Writes the documents of the two generated rooms in examples/rooms: npx tsx bench/rooms/main.ts
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { haulage } from './haulage';
import { solar } from './solar';

for (const [room, documents] of Object.entries({ haulage: haulage(), solar: solar() })) {
  const folder = join(__dirname, '../../examples/rooms', room, 'documents');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of documents) writeFileSync(join(folder, name), text);
  console.log(`${room}: ${documents.size} documents`);
}
