const { default: Sequencer } = require('@jest/test-sequencer');

/** Longest first. Most of these wait on other processes, so their size says nothing of their time. */
const LONG = [
  'chaos/outages',
  'engine/lifecycle',
  'chaos/short-run',
  'server/page',
  'chaos/full-disk',
  'cli/cluster',
  'cli/embedded',
  'server/openapi',
];

function rank({ path }) {
  const place = LONG.findIndex((name) => path.endsWith(`/${name}.test.ts`));
  return place < 0 ? LONG.length : place;
}

/** In a fresh clone jest has no timings and goes by size, and a long file that starts last leaves the cores idle. */
module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => rank(a) - rank(b));
  }
};
