/** The embedded engine's background process. A command spawns it, and then sends it `launch` over the socket. */
import { Daemon } from './daemon';

process.umask(0o077);
const [home, socket, binary] = process.argv.slice(2) as [string, string, string];
const daemon = new Daemon(home, binary);

for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void daemon.end('stopped'));
// How release 0.1.0 replaces a daemon, and how any release replaces one that does not answer.
process.on('SIGUSR2', () => void daemon.end('replaced'));
process.on('uncaughtException', (error) => void daemon.end('failed', error));
void daemon.awaitLaunch(socket);
