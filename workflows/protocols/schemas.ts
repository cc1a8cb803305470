// The schemas that depend on which protocols there are.
import { z } from 'zod';
import { builtIn, PROTOCOLS } from '.';
import { serverConfigSchema } from '../../domain/config/access';
import { archiveConfigSchema, printConfigSchema } from '../../domain/config/config';
import {
  depthSchema,
  protocolNameSchema,
  sharedSettingsSchema,
  type ProtocolSettings,
} from '../../domain/config/settings';
import { askedSchema, askIdSchema } from '../../domain/debate/ask';
import { toolEntrySchema } from '../../domain/config/tools';
import { briefFields, briefInputSchema } from '../../domain/debate/brief';
import { anyRecordSchema, debateIdSchema, trialSchema } from '../../domain/debate/record';
import { webhookEntrySchema } from '../../domain/debate/webhook';
import { MAX_SKIPPED, MAX_SOURCES, skippedFileSchema } from '../../domain/evidence/source';
import { providerEntrySchema } from '../../domain/models/provider';

/** Any name, since a worker's config may add protocols. Whoever starts a debate finds out whether there is one. */
export const protocolSchema = protocolNameSchema.overwrite((name) => builtIn(name.toLowerCase())?.name ?? name);

type Sections = {
  [Name in keyof ProtocolSettings]: z.ZodPrefault<z.ZodType<ProtocolSettings[Name], Partial<ProtocolSettings[Name]>>>;
};
const sections = PROTOCOLS.flatMap(({ name, settings }) => (settings ? [[name, settings]] : []));

export const settingsSchema = sharedSettingsSchema.extend(Object.fromEntries(sections) as Sections);

/** moot.yaml: the settings of a debate, and what belongs to the machine that runs it. */
export const configFileSchema = settingsSchema.omit({ prompts: true }).extend({
  protocol: protocolSchema
    .optional()
    .describe('The protocol when neither -p nor the brief names one. Default decision.'),
  protocols: z
    .array(z.string().regex(/\.[cm]?[jt]s$/, 'expected the path of a TypeScript or JavaScript file'))
    .max(50)
    .default([])
    .describe('Files whose default export is a protocol of your own. Paths are relative to the config.'),
  providers: z
    .record(z.string().regex(/^[\w.-]{1,64}$/), providerEntrySchema)
    .default({})
    .describe('Where models are served. A well-known provider needs no entry.'),
  tools: z
    .record(z.string().regex(/^[\w.-]{1,64}$/), toolEntrySchema)
    .default({})
    .describe('MCP servers, whose tools seats can call as lookups.'),
  prompts_dir: z.string().optional().describe('A folder of NAME.md files that replace the wording of prompts.'),
  archive: archiveConfigSchema.prefault({}),
  print: printConfigSchema.prefault({}),
  server: serverConfigSchema.prefault({}),
  webhooks: z
    .record(z.string().regex(/^[\w.-]{1,64}$/), webhookEntrySchema)
    .default({})
    .describe('Services to tell when a review opens or a debate ends.'),
});

/** A brief as a person writes it: sources are paths, folders, globs and URLs. */
export const briefFileSchema = briefFields.extend({
  sources: z
    .array(z.string().min(1))
    .max(MAX_SOURCES)
    .default([])
    .describe('Files, folders, globs and URLs. Paths are relative to the brief.'),
  protocol: protocolSchema.optional().describe('The rules of the debate.'),
});
export type BriefFile = z.infer<typeof briefFileSchema>;

/** The input of the `debate` workflow. It can name no URL, key or path for the worker to use. */
export const debateInputSchema = z.strictObject({
  brief: briefInputSchema,
  protocol: protocolSchema.optional(),
  /** Refuses the debate unless the worker's file for the protocol has this hash. */
  protocol_hash: z.string().max(64).optional(),
  /** Absent: the worker's. Without any models: the worker's seats and models under the caller's other settings. */
  settings: settingsSchema.optional(),
  /** Overrides `review.mode`, whoever's settings apply. */
  review: z.enum(['wait', 'flag']).optional(),
  /** Overrides `depth` in the same way. */
  depth: depthSchema.optional(),
  /** Files that the caller was given and could not read, for the memo to name. */
  skipped: z.array(skippedFileSchema).max(MAX_SKIPPED).optional(),
  /** Which of the embedded worker's registered configs holds the providers. */
  profile: z.string().max(100).optional(),
  started_by: z.string().max(200).optional(),
  /** Set by the release gate and by experiments. No command or route takes it. */
  trial: trialSchema.optional(),
  /** Shows that whoever says so can open the worker's archive. Only then does a trial need no sign-off. */
  trial_proof: z.string().max(200).optional(),
  parent: debateIdSchema.optional(),
  /** Carry on the failed or cancelled debate of this ID from its archived turns. */
  resume: z.boolean().optional(),
});
export type DebateInput = z.input<typeof debateInputSchema>;
/** What another Temporal client sends. */
export type WorkflowInput = Omit<DebateInput, 'profile' | 'resume' | 'trial' | 'trial_proof'>;
export type ParsedInput = z.output<typeof debateInputSchema>;

/** The input of the `ask` workflow. */
export const askInputSchema = askedSchema.extend({
  debate: z.string().max(1000),
  id: askIdSchema,
  /** Absent: the debate's own. */
  settings: settingsSchema.optional(),
  /** They answer and check in place of the debate's models. */
  models: z.array(z.string().max(300)).max(10).optional(),
  profile: debateInputSchema.shape.profile,
});
export type AskInput = z.infer<typeof askInputSchema>;

export const recordSchema = anyRecordSchema.extend({ settings: settingsSchema });

export const summarySchema = recordSchema
  .pick({ id: true, protocol: true, status: true, started_at: true, ended_at: true })
  .extend({ client: z.string().nullable(), question: z.string() });
