// node examples/library/run.js "Should we open a second warehouse?"
const { Moot, renderResult } = require('moot');

async function main(question) {
  const moot = await Moot.connect({ onNotice: console.error });
  try {
    const onEvent = (event) => event.type === 'turn' && console.error(`${event.turn.seat}: ${event.turn.kind}`);
    const record = await moot.run({ brief: { question }, review: 'flag' }, { onEvent });
    console.log(renderResult(record));
    process.exitCode = record.status === 'completed' ? 0 : 1;
  } finally {
    await moot.close();
  }
}

main(process.argv[2]).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
