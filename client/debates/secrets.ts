import { readFileSync } from 'node:fs';
import { InputError } from '../../domain/errors';
import type { LoadedSource } from '../../domain/evidence/source';
import { headerSecrets } from '../../domain/models/provider';
import type { Config } from '../../domain/config/config';
import { secretsOfServer } from '../../domain/config/tools';

/** A shorter one is a placeholder, such as "not-needed", which a document may well hold. */
const MIN_SECRET_LENGTH = 16;
const VARIABLES = [
  'MOOT_ENCRYPTION_KEY',
  'MOOT_API_TOKEN',
  'TEMPORAL_API_KEY',
  'AZURE_CLIENT_SECRET',
  'AWS_SECRET_ACCESS_KEY',
];

function secretsOf(config: Config, env: NodeJS.ProcessEnv): [what: string, secret: string | undefined][] {
  const { providers, webhooks, server, archive, tools = [] } = config;
  const variables = [
    ...VARIABLES,
    ...server.tokens.map(({ token_env }) => token_env),
    server.oidc?.client_secret_env ?? [],
  ].flat();
  return [
    ...Object.values(providers).map(({ name, api_key }): [string, string?] => [`the key of ${name}`, api_key]),
    ...Object.values(providers).flatMap((provider) =>
      headerSecrets(provider).map((word): [string, string?] => [`a header of ${provider.name}`, word]),
    ),
    ...tools.flatMap((tool) =>
      secretsOfServer(tool).map((key): [string, string?] => [`a key of the tool ${tool.name}`, key]),
    ),
    ...webhooks.map(({ name, secret }): [string, string?] => [`the secret of the webhook ${name}`, secret]),
    ...variables.map((name): [string, string?] => [name, env[name]]),
    ['the password of the database', URL.parse(env.MOOT_DATABASE_URL ?? '')?.password],
    ['the signing key', archive.signing_key && bodyOfPem(archive.signing_key)],
  ].map(([what, secret]) => [what as string, secret?.trim()]);
}

function bodyOfPem(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').split('\n')[1];
  } catch {
    // Only a machine that seals needs the file.
    return undefined;
  }
}

/** A source goes to the models and into the archive for years, as `--source .` would take a moot.yaml with a key. */
export function refuseSecrets(config: Config, env: NodeJS.ProcessEnv, sources: LoadedSource[]): void {
  for (const [what, secret] of secretsOf(config, env)) {
    const holder =
      secret && secret.length >= MIN_SECRET_LENGTH && sources.find((one) => one.snapshot.text.includes(secret));
    if (holder)
      throw new InputError(`The source ${holder.ref.name} holds ${what}. Leave the file out, or move the key to .env.`);
  }
}
