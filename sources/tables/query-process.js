// Answers one query from query.ts, then ends. JavaScript, so that it starts the same from source and from dist.
const { isMainThread, parentPort, Worker, workerData } = require('node:worker_threads');

/** Numbers are REAL, so that one sum divided by another is not rounded down. */
const AFFINITY = { number: 'REAL', date: 'TEXT', text: 'TEXT COLLATE NOCASE', mixed: 'COLLATE NOCASE' };
/** This build of SQLite also has functions that read and write files, so only those named here may be called. */
const FUNCTIONS = new Set(
  (
    'avg count group_concat string_agg max min sum total median mode stdev variance lower_quartile upper_quartile ' +
    'abs ceil ceiling floor round sign sqrt square power exp ln log log10 pi coalesce ifnull iif nullif typeof ' +
    'char concat concat_ws format printf glob like regexp instr length lower upper ltrim rtrim trim replace substr ' +
    'substring unicode quote date time datetime julianday strftime unixepoch timediff ' +
    'row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value'
  ).split(' '),
);

function load(db, { name, columns, rows }) {
  db.exec(`CREATE TABLE "${name}" (${columns.map(({ name, type }) => `"${name}" ${AFFINITY[type]}`).join(', ')})`);
  const insert = db.prepare(`INSERT INTO "${name}" VALUES (${columns.map(() => '?').join(', ')})`);
  for (const row of rows) insert.run(row);
}

/** Judges the compiled program and not the text, so that no spelling gets round it. */
function check(db, sql) {
  for (const [, opcode, , writes, , operand] of db.prepare(`EXPLAIN ${sql}`).raw().all()) {
    if (opcode === 'Transaction' && writes) throw new Error('Only a SELECT can be run');
    if (/^V[A-Z]/.test(opcode)) throw new Error('no such table: table-valued functions cannot be used');
    const name = /^(Function|PureFunc|Agg)/.test(opcode) && String(operand).replace(/\(.*/, '');
    if (name && !FUNCTIONS.has(name.toLowerCase())) throw new Error(`no such function: ${name}`);
  }
}

function answer({ sql, tables, limits }) {
  const db = new (require('libsql'))(':memory:');
  db.exec('BEGIN');
  for (const table of tables) load(db, table);
  db.exec(
    `COMMIT; PRAGMA query_only = ON; PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = ${limits.megabytes * 1e6}`,
  );
  parentPort.postMessage('loaded');
  check(db, sql);

  const statement = db.prepare(sql).raw();
  const columns = statement.columns().map(({ name }) => name);
  const rows = [];
  let [room, truncated] = [limits.characters, false];
  const plain = (cell) => {
    // Drops the noise of binary fractions, as in 0.1 + 0.2.
    if (typeof cell === 'number' && Number.isFinite(cell)) return Number(cell.toPrecision(15));
    if (cell === null) return null;
    const text = String(cell);
    truncated ||= text.length > limits.cellCharacters;
    return text.length > limits.cellCharacters ? `${text.slice(0, limits.cellCharacters)}…` : text;
  };
  for (const cells of statement.iterate()) {
    const row = cells.map(plain);
    room -= JSON.stringify(row).length;
    if (room < 0 && rows.length === 0) throw new Error('One row is too long to show: select fewer columns');
    if (room < 0 || rows.length === limits.rows) return { columns, rows, truncated: true };
    rows.push(row);
  }
  return { columns, rows, truncated };
}

/** The main thread only keeps watch, so a runaway query ends even if the worker that asked for it is gone. */
function watch(job) {
  // An ordinary exit would wait for the thread.
  const end = () => process.kill(process.pid, 'SIGKILL');
  const reply = (result) => process.send(result, end);
  const stop = (error) => reply({ error });
  process.on('disconnect', end);
  const thread = new Worker(__filename, { workerData: job });
  thread.on('message', (message) => {
    if (message !== 'loaded') return reply(message);
    setTimeout(stop, job.limits.seconds * 1000, 'timeout');
    // Rows on their way out of SQLite are not under its own limit.
    const ceiling = process.memoryUsage.rss() + 2 * job.limits.megabytes * 1e6;
    setInterval(() => process.memoryUsage.rss() > ceiling && stop('out of memory'), 50);
  });
}

if (isMainThread) process.once('message', watch);
else {
  try {
    parentPort.postMessage(answer(workerData));
  } catch (error) {
    parentPort.postMessage({ error: error.message });
  }
}
