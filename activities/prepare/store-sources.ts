import type { Archive } from '../../archive/archive';
import type { DebateRecord } from '../../domain/debate/record';
import { InputError } from '../../domain/errors';
import { inForce, MAX_SOURCES, type Snapshot, type SourceInput, type SourceRef } from '../../domain/evidence/source';
import { sourceFromText } from '../../sources/snapshot';
import { numbered } from './lineage';
import { isLegacy } from '../../domain/debate/procedure';

/** Archives inline text and checks references. Names are made to differ from each other's and from `present`. */
export async function storeSources(
  archive: Archive,
  inputs: SourceInput[],
  present: SourceRef[] = [],
): Promise<SourceRef[]> {
  if (present.length + inputs.length > MAX_SOURCES)
    throw new InputError(`A debate takes at most ${MAX_SOURCES} sources.`);
  const taken = new Set(present.map(({ name }) => name.toLowerCase()));
  const refs: SourceRef[] = [];
  const snapshots = await archive.snapshots(inputs.flatMap((input) => ('text' in input ? [] : input.hash)));
  for (const input of inputs) {
    const ref = await stored(archive, input, snapshots);
    let name = ref.name;
    for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `${ref.name} (${copy})`;
    taken.add(name.toLowerCase());
    refs.push({ ...ref, name });
  }
  return refs;
}

/** A reviewer's sources. One with the name of an earlier file is its corrected version, and takes that name. */
export async function storeAdded(archive: Archive, id: string, inputs: SourceInput[]): Promise<SourceRef[]> {
  const { brief, procedure } = (await archive.record(id)) as DebateRecord;
  const files = inForce(brief.sources).filter(
    ({ origin }) => !isLegacy({ procedure }) && (!origin || origin === 'review'),
  );
  const earlierOf = ({ name }: SourceInput): SourceRef | undefined =>
    files.find((file) => file.name.toLowerCase() === name.toLowerCase());
  const refs = await storeSources(archive, inputs, brief.sources);
  const added = refs.flatMap((ref, index) => {
    const earlier = earlierOf(inputs[index] as SourceInput);
    return earlier?.hash === ref.hash
      ? []
      : { ...ref, name: earlier?.name ?? ref.name, origin: 'review' as const, added: true };
  });
  return numbered(added, [], brief.sources);
}

async function stored(archive: Archive, input: SourceInput, snapshots: Map<string, Snapshot>): Promise<SourceRef> {
  if ('text' in input) {
    const { ref, snapshot } = sourceFromText(input.name, input.text);
    await archive.putSnapshots([snapshot]);
    return ref;
  }
  const snapshot = snapshots.get(input.hash);
  if (snapshot) return { ...input, characters: snapshot.text.length };
  throw new InputError(
    `The worker's archive has no snapshot of ${input.name}. Give the client and the workers the same MOOT_DATABASE_URL, or send { name, text }.`,
  );
}
