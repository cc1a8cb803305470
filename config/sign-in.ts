// A program that prints a token from a cloud's usual credentials: sign-in.js azure|aws|google HOST
import { messageOf } from '../domain/errors';
import { oneLine } from '../domain/text/printable';
import { withDotEnv } from './dotenv';

const MAX_REASON = 300;

const tokens: Record<string, (host: string) => Promise<string | null | undefined>> = {
  async azure(host) {
    const { DefaultAzureCredential } = await import('@azure/identity');
    const cloud = /\.azure\.(us|cn)$/.exec(host)?.[1] ?? 'com';
    return (await new DefaultAzureCredential().getToken(`https://cognitiveservices.azure.${cloud}/.default`)).token;
  },

  async aws(host) {
    const { getTokenProvider } = await import('@aws/bedrock-token-generator');
    return getTokenProvider({ region: /\.([a-z]{2}(?:-[a-z]+)+-\d+)\./.exec(host)?.[1] })();
  },

  async google() {
    const { GoogleAuth } = await import('google-auth-library');
    return new GoogleAuth({ scopes: 'https://www.googleapis.com/auth/cloud-platform' }).getAccessToken();
  },
};

async function main([cloud = '', host = '']: string[]): Promise<void> {
  Object.assign(process.env, withDotEnv(process.env, process.cwd()));
  process.stdout.write((await tokens[cloud]?.(host)) ?? '');
}

main(process.argv.slice(2)).catch((error: unknown) => {
  process.stderr.write(oneLine(messageOf(error), MAX_REASON));
  process.exitCode = 1;
});
