import { Option, type Command } from 'commander';
import { CONFIG, repeated } from './options';

const BY_HELP = 'who does this (default: your user name)';

function inArchive(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option(...CONFIG)
    .option('--json', 'print the result as JSON');
}

function declareTrail(audit: Command): void {
  inArchive(audit, 'export <id>', "write a debate's trail and sources as one JSON Lines file, not encrypted")
    .requiredOption('-o, --output <file>', 'where to write it; - is stdout')
    .option('--force', 'overwrite a file that is not an earlier export')
    .action(async (id, options) => (await import('../commands/audit-export')).auditExport(id, options));

  inArchive(audit, 'verify [file]', 'check an exported file (- is stdin), or the whole archive; exits 1 on a problem')
    .option('--public-key <file>', 'require signatures by this key; repeat it for several', repeated)
    .option('--head <hash>', 'require that the chain still holds this head from an earlier check')
    .action(async (file, options) => (await import('../commands/audit-verify')).auditVerify(file, options));

  audit
    .command('keygen')
    .description('make an Ed25519 key pair for signing seals')
    .option('-o, --output <file>', 'the private key; the public key gets .pub added', 'moot-signing.pem')
    .option('--json', 'print the result as JSON')
    .action(async (options) => (await import('../commands/audit-keygen')).keygen(options));

  inArchive(audit, 'rotate-key', "change the archive's key from MOOT_ENCRYPTION_KEY to MOOT_NEW_ENCRYPTION_KEY")
    .option('--by <name>', BY_HELP)
    .action(async (options) => (await import('../commands/audit-rotate-key')).rotateKey(options));
}

function declareRetention(audit: Command): void {
  const changes = { hold: 'place a legal hold, which stops any purge', release: 'lift a legal hold' } as const;
  for (const change of ['hold', 'release'] as const) {
    inArchive(audit, `${change} [id]`, changes[change])
      .option('--client <name>', "on all of a client's debates, later ones too, instead of one")
      .requiredOption('--reason <text>', 'why, for the record')
      .option('--by <name>', BY_HELP)
      .action(async (id, options) => (await import('../commands/audit-hold')).hold(change, id, options));
  }
  inArchive(audit, 'holds', 'list the legal holds').action(async (options) =>
    (await import('../commands/audit-hold')).holds(options),
  );

  inArchive(audit, 'purge [ids...]', 'delete debates, their snapshots and their Temporal histories, leaving a record')
    .option('--expired', 'every debate that is past its retention and not held')
    .option('--force', 'purge the given debates before their retention ends; needs --reason')
    .option('--reason <text>', 'why, for the record')
    .option('--by <name>', BY_HELP)
    .option('--dry-run', 'only say what would go')
    .action(async (ids, options) => (await import('../commands/audit-purge')).auditPurge(ids, options));
  inArchive(audit, 'purges', 'list the records that purges left').action(async (options) =>
    (await import('../commands/audit-purge')).purges(options),
  );
}

function declareContext(context: Command): void {
  const commands = (): Promise<typeof import('../commands/context')> => import('../commands/context');
  inArchive(
    context,
    'set <client> <name> [value]',
    "store a fact; with no value it is read from stdin, and so stays out of the shell's history",
  ).action(async (client, name, value, options) => (await commands()).set(client, name, value, options));
  inArchive(context, 'add <client> <paths...>', 'store files, folders or globs').action(
    async (client, paths, options) => (await commands()).add(client, paths, options),
  );
  inArchive(context, 'list [client]', 'list the names of the facts and files')
    .option('--reveal', "print the facts' values too")
    .action(async (client, options) => (await commands()).list(client, options));
  inArchive(context, 'merge <client>', 'join the contexts of all spellings of a name, under this spelling').action(
    async (client, options) => (await commands()).merge(client, options),
  );
  inArchive(context, 'remove <client> [names...]', 'remove facts and files')
    .option('--all', 'remove all that the client has')
    .action(async (client, names, options) => (await commands()).remove(client, names, options));
}

export function declareAudit(program: Command): void {
  const audit = program.command('audit').description('export, verify, hold and purge the audit trail');
  declareTrail(audit);
  declareRetention(audit);
  declareContext(program.command('context').description("a client's confidential facts and files, stored encrypted"));

  inArchive(program, 'outcome <id>', 'record what really happened after a debate')
    .addOption(
      new Option('--result <result>', 'how the recommendation turned out')
        .choices(['good', 'mixed', 'bad'])
        .makeOptionMandatory(),
    )
    .option('--note <text>', 'what happened')
    .option('--foreseen <risk>', 'a risk that came true and that the memo named; repeatable', repeated)
    .option('--missed <risk>', 'a risk that came true and that the memo did not name; repeatable', repeated)
    .option('--right-option <option>', 'the option that proved right')
    .option('--golden', "add the debate to the release gate's goldens")
    .option('--by <name>', BY_HELP)
    .action(async (id, options) => (await import('../commands/outcome')).outcome(id, options));
}
