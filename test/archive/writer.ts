// One of several processes that write the same debates to the archive in the folder given.
import { openArchive } from '../../archive/archive';
import { debate } from './debates';

async function main(home: string) {
  const archive = await openArchive({ home, env: process.env });
  for (let n = 0; n < 30; n++) for (const event of debate(`d${n}`)) await archive.append(`d${n}`, [event]);
  await archive.close();
}

void main(process.argv[2]!);
