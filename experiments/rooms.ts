import { basename, join, relative } from 'node:path';
import type { Archive } from '../archive/archive';
import { readRequest } from '../client/debates/request';
import type { Project, Say } from '../client/project';
import { readBriefFile } from '../config/brief-file';
import { resolvePath, statOf } from '../config/text-file';
import { InputError } from '../domain/errors';
import type { Scenario } from '../domain/study/study';
import type { Definition } from './definition';
import { readKey } from './room-key';

const EXTENSIONS = ['yaml', 'yml', 'json'];

async function loadRoom(archive: Archive, project: Project, say: Say, folder: string): Promise<Scenario> {
  const shown = folder.startsWith(project.cwd) ? relative(project.cwd, folder) || '.' : folder;
  const [briefFile = '', keyFile = ''] = ['brief', 'key'].map((name) => {
    const extension = EXTENSIONS.find((one) => statOf(join(folder, `${name}.${one}`)));
    if (extension) return join(shown, `${name}.${extension}`);
    const problem = statOf(folder)?.isDirectory() ? `has no ${name}.yaml` : 'is not a folder';
    throw new InputError(`${shown} ${problem}. A data room is a folder with brief.yaml and key.yaml.`);
  });

  const { brief, loaded } = await readRequest(project, say, await readBriefFile(briefFile, project.cwd));
  if (loaded.length === 0) throw new InputError(`${briefFile}: list the room's documents under sources.`);
  const key = readKey(resolvePath(project.cwd, keyFile), keyFile, brief, loaded);
  await archive.putSnapshots(loaded.map(({ snapshot }) => snapshot));
  return { id: basename(folder), category: null, brief, answer: null, key };
}

/** A scenario for each data room, named after its folder, with its sources read and archived. */
export async function loadRooms(
  archive: Archive,
  project: Project,
  say: Say,
  { rooms = [], baseDir, sample, file }: Definition,
): Promise<Scenario[]> {
  if (sample !== undefined) throw new InputError(`${file}: sample is for scenarios. List only the rooms to run.`);
  const folders = rooms.map((room) => resolvePath(baseDir, room));
  const twice = folders.map((folder) => basename(folder)).find((name, index, names) => names.indexOf(name) < index);
  if (twice) throw new InputError(`${file}: two rooms are called ${twice}. Rename a folder, or remove one.`);

  const scenarios: Scenario[] = [];
  for (const folder of folders) scenarios.push(await loadRoom(archive, project, say, folder));
  return scenarios;
}
