import { randomBytes } from 'node:crypto';
import type { RecordEvent } from '../domain/debate/events';
import type { SourceRef } from '../domain/evidence/source';
import type { Signature, Signer } from './crypto/signing';
import type { Vault } from './crypto/vault';
import { sha256 } from '../disk/sha256';

export const GENESIS = '0'.repeat(64);

/** Closes the trail so far. A retry, an ask or an outcome carries on after it, and is sealed in turn. */
export interface Seal {
  type: 'seal';
  at: string;
}

export type TrailEvent = RecordEvent | Seal;

/** A link of a debate's trail, or of the ledger. Its hash is the SHA-256 of its JSON, byte for byte as stored. */
export interface Entry<Event = TrailEvent> {
  debate: string | null;
  n: number;
  prev: string;
  event: Event;
  /** Snapshots that the event names and that the archive never had. */
  missing?: string[];
  /** Under encryption, so that a short entry cannot be guessed from its hash. */
  salt?: string;
  /** Signs the JSON of all the fields above, and through `prev` every earlier entry. */
  signature?: Signature;
}

export function entryLabel(debate: string, n: number): string {
  return `entry ${n} of ${debate}`;
}

export function writeLink<Event>(entry: Entry<Event>, vault: Vault, signer?: Signer): { json: string; hash: string } {
  const salted = vault.keys ? { ...entry, salt: randomBytes(12).toString('base64url') } : entry;
  const json = JSON.stringify(signer ? { ...salted, signature: signer(JSON.stringify(salted)) } : salted);
  return { json, hash: sha256(json) };
}

/** The hashes of every snapshot that the archive keeps for as long as it keeps the event. */
export function snapshotsOf(event: TrailEvent): string[] {
  if (event.type === 'ask') return event.events.flatMap(snapshotsOf);
  if (event.type === 'case_file') return event.snapshots;
  if (event.type === 'call') return [event.stored ?? [], event.texts ?? []].flat();
  return exportedWith(event);
}

/** The hashes of the snapshots that an exported trail holds for the event: its sources, and a protocol's own code. */
export function exportedWith(event: TrailEvent): string[] {
  const code = event.type === 'started' || event.type === 'resumed' ? event.outline?.source : undefined;
  return [...sourcesOf(event).map(({ hash }) => hash), ...(code ? [code] : [])];
}

export function sourcesOf(event: TrailEvent): SourceRef[] {
  if (event.type === 'started') return event.brief.sources;
  return event.type === 'sources_added' ? event.sources : [];
}
