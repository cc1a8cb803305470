// A process of its own, so that neither a command nor a worker has to load the bundler or wait while it runs.
import type { ProtocolFile } from '../domain/config/config';
import { bundleProtocol } from './bundle';

const files = JSON.parse(process.argv[2] ?? '[]') as ProtocolFile[];
void Promise.all(files.map(bundleProtocol)).then((compiled) => process.stdout.write(JSON.stringify(compiled)));
