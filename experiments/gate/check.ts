import { readRecord } from '../../client/debates/read';
import { resolveId } from '../../client/debates/ids';
import type { Stores } from '../../client/stores';
import { fingerprintOf, fingerprintParts } from '../../workflows/protocols/catalog';
import { changedParts, ledgerPath, readLedger, type Pass } from './ledger';

interface GateCheck {
  id: string;
  passed: boolean;
  /** More than one when the debate was retried under another config. */
  fingerprints: { fingerprint: string; pass: Pass | null }[];
  /** Where its settings differ from the latest pass. Empty when that cannot be told. */
  changed: string[];
  message: string;
}

/** Whether everything that a debate ran under has passed the gate. */
export async function checkDebate(stores: Stores, given: string, dir: string): Promise<GateCheck> {
  const ledger = readLedger(dir);
  const { id, fingerprint, settings, started_at } = await readRecord(stores, await resolveId(stores, given));
  const earlier = (await stores.archive.events(id)).flatMap((event) =>
    'fingerprint' in event ? event.fingerprint : [],
  );
  const fingerprints = [...new Set([...earlier, fingerprint])].map((one) => ({
    fingerprint: one,
    pass: ledger?.passes.find((pass) => pass.fingerprint === one) ?? null,
  }));
  const passed = fingerprints.every(({ pass }) => pass);
  // The built-in wording of another version of moot is not known here.
  const comparable = ledger && !passed && fingerprintOf(settings) === fingerprint;
  const changed = comparable ? changedParts(ledger.parts, fingerprintParts(settings)) : [];

  const lines = fingerprints.map(({ fingerprint: one, pass }) => {
    if (!pass) return `${id} ran under ${one}, which has not passed the gate.`;
    const late = pass.at > started_at ? ', after the debate began' : '';
    const signed = pass.signed_off_by ? ` Signed off by ${pass.signed_off_by}.` : '';
    return `${id} ran under ${one}, which passed the gate on ${pass.at.slice(0, 10)}${late}.${signed}`;
  });
  if (!ledger) lines.push(`There is no ${ledgerPath(dir)}: run \`moot gate\`, or name its folder with --dir.`);
  if (changed.length > 0) lines.push(`It differs from the latest pass in ${changed.join(', ')}.`);
  return { id, passed, fingerprints, changed, message: lines.join('\n') };
}
