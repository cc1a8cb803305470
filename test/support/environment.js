const { join } = require('node:path');
const { runInContext } = require('node:vm');
const { TestEnvironment } = require('jest-environment-node');

/** No test replaces these, as one may replace `Date` or `setTimeout`. */
const BUILT_INS = `Array, ArrayBuffer, BigInt, Boolean, Buffer, Error, Function, JSON, Map, Math, Number, Object, Promise,
  Reflect, RegExp, Set, String, Symbol, Uint8Array, WeakMap, WeakSet, isFinite, isNaN, parseFloat, parseInt`;

module.exports = class extends TestEnvironment {
  async setup() {
    await super.setup();
    // In jest's sandbox each use of a global is a call out of V8 and through a proxy. A top-level constant is not.
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.getVmContext());
    // The sandbox loads every module anew for each test file. What this loads stays, compiled, for the next file.
    this.global.requireBuilt = (path) => require(join(__dirname, '../../dist', path));
  }
};
