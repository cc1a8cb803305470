import type { Client } from '@temporalio/client';
import type { Archive } from '../archive/archive';
import type { Profiles } from '../domain/config/config';
import type { Models } from '../providers/model';
import type { ToolServers } from '../providers/tools/servers';
import type { Sent } from './calls/call-model';
import type { Corpora } from './reading/corpora';
import type { KeptCalls } from './calls/kept-calls';
import type { ModelChecks } from './prepare/model-checks';
import type { Templates } from './calls/templates';

export interface Dependencies {
  archive: Archive;
  client: Client;
  models: Models;
  /** Loaded on first use, so that a worker with no tools starts no slower. */
  toolServers(): Promise<ToolServers>;
  profiles: Profiles;
  /** Whether the Temporal server has moot's search attributes. */
  searchable: boolean;
  kept: KeptCalls<Sent>;
  /** The state folder. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** The embedded engine's web page, if it serves one. */
  webUrl(): string | null;
}

/** The dependencies, with the caches that activities share. */
export interface Services extends Dependencies {
  corpora: Corpora;
  checks: ModelChecks;
  templates: Templates;
}
