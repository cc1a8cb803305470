import { z } from 'zod';
import { serverConfigSchema, type ServerConfig } from './access';
import { protocolSchema, type Protocol } from '../debate/brief';
import { durationSchema } from './duration';
import { providerEntrySchema, type Provider } from '../models/provider';
import { settingsSchema, type Settings } from './settings';
import { webhookEntrySchema, type Webhook } from '../debate/webhook';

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
export type ArchiveConfig = z.infer<typeof archiveConfigSchema>;

/** moot.yaml: the settings of a debate, and what belongs to the machine that runs it. */
export const configFileSchema = settingsSchema.omit({ prompts: true }).extend({
  protocol: protocolSchema
    .optional()
    .describe('The protocol when neither -p nor the brief names one. Default decision.'),
  providers: z
    .record(z.string().regex(/^[\w.-]{1,64}$/), providerEntrySchema)
    .default({})
    .describe('Where models are served. A well-known provider needs no entry.'),
  prompts_dir: z.string().optional().describe('A folder of NAME.md files that replace the wording of prompts.'),
  archive: archiveConfigSchema.prefault({}),
  server: serverConfigSchema.prefault({}),
  webhooks: z
    .record(z.string().regex(/^[\w.-]{1,64}$/), webhookEntrySchema)
    .default({})
    .describe('Services to tell when a review opens or a debate ends.'),
});

export interface Config {
  /** Absent when no file was found. */
  path?: string;
  protocol?: Protocol;
  settings: Settings;
  /** The file's providers and the well-known ones, with keys resolved. */
  providers: Record<string, Provider>;
  /** With `signing_key` as an absolute path. */
  archive: ArchiveConfig;
  server: ServerConfig;
  webhooks: Webhook[];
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
