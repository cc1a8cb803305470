import { z } from 'zod';
import type { Protocol } from '../debate/brief';
import type { Webhook } from '../debate/webhook';
import type { Provider } from '../models/provider';
import type { ServerConfig } from './access';
import { durationSchema } from './duration';
import type { Settings } from './settings';
import type { ToolServer } from './tools';

export const archiveConfigSchema = z.strictObject({
  retention: durationSchema.default('7y').describe('How long a finished debate is kept.'),
  clients: z
    .record(
      z.string(),
      z.strictObject({ retention: durationSchema.describe("How long this client's debates are kept.") }),
    )
    .default({})
    .describe('Exceptions, by client.'),
  signing_key: z.string().optional().describe('Path of an Ed25519 private key (PEM) that signs each seal.'),
});
export type ArchiveConfig = z.infer<typeof archiveConfigSchema> & {
  /** Spellings of one client's name that have different tokens. Absent when there are none. */
  apart?: string[];
};

export const printConfigSchema = z.strictObject({
  paper: z.enum(['a4', 'letter']).default('a4').describe('The size of a page in Word and PDF files.'),
  fonts: z
    .array(z.string())
    .max(20)
    .default([])
    .describe("Paths of .ttf, .otf or .ttc files, for letters that the PDF's own fonts lack."),
});
export type PrintConfig = z.infer<typeof printConfigSchema>;

export interface ProtocolFile {
  path: string;
  /** What errors and records call it. It gives away no more of the worker's folders than the config's own words. */
  label: string;
}

export interface Config {
  /** Absent when no file was found. */
  path?: string;
  protocol?: Protocol;
  /** They are read only when one is needed, so that a broken or missing file stops nothing else. */
  protocols?: ProtocolFile[];
  /** The seats that no built-in protocol has. Only those files can tell whether they are misspelt. */
  ownSeats?: string[];
  settings: Settings;
  /** The file's providers and the well-known ones, with keys resolved. */
  providers: Record<string, Provider>;
  /** With `signing_key` as an absolute path. */
  archive: ArchiveConfig;
  /** With absolute paths. A config that the engine saved under release 0.1.0 has none. */
  print?: PrintConfig;
  server: ServerConfig;
  webhooks: Webhook[];
  /** A config that the engine saved has none. */
  tools?: ToolServer[];
}

/** The providers that a debate is bound to. Its ID is opaque and says nothing about a URL or a key. */
export interface Profile {
  id: string;
  config: Config;
}

export interface Profiles {
  /** With no ID, the worker's own config. Rejects with a MootError for an ID that it does not know. */
  get(id?: string): Promise<Profile>;
}
