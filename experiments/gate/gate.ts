import { z } from 'zod';
import { checkOptions, type SeatingOptions } from '../../client/debates/request';
import { chooseSeating } from '../../client/debates/seating';
import type { Project, Say } from '../../client/project';
import type { Stores } from '../../client/stores';
import { InputError } from '../../domain/errors';
import { stableHash } from '../../domain/text/hash';
import { parseInput } from '../../domain/text/problems';
import type { Settings } from '../../domain/config/settings';
import { protocolOf } from '../../workflows/protocols';
import { fingerprintOf, fingerprintParts } from '../../workflows/protocols/catalog';
import { affectsJudging, changedParts, ledgerPath, readLedger, writeLedger, type Ledger, type Pass } from './ledger';
import { averageOf, compare, type Change } from './regression';
import { loadGoldens, loadNearMisses, type Folders } from './suite';
import { Trials, type GoldenResult, type NearMissResult } from './trials';
import { dropUnsigned, findUnsigned, keepUnsigned } from './unsigned';

export interface GateOptions extends Folders, Pick<SeatingOptions, 'models' | 'local'> {
  repeats: number;
  signOff?: string;
  /** Runs one half, and records nothing. */
  only?: 'near-misses' | 'goldens';
  /** Accepts a fall in the goldens' figures, as when the judges are made stricter on purpose. */
  rebaseline?: boolean;
  signal?: AbortSignal;
}

export interface GateReport {
  passed: boolean;
  /** Why the gate failed. */
  problems: string[];
  fingerprint: string;
  /** The last pass. Null on a first run. */
  baseline: Pass | null;
  changed: string[];
  signed_off_by: string | null;
  near_misses: NearMissResult[];
  goldens: (GoldenResult & { compared: boolean })[];
  /** Goldens of the baseline that are gone or were edited. */
  goldens_missing: string[];
  changes: Change[];
  /** The file that holds this fingerprint as passed. */
  recorded_in: string | null;
}

const optionsSchema = z.object({
  '--repeats': z.int().min(1).max(20),
  '--sign-off': z.string().trim().min(1, "give a person's name").max(200).optional(),
});

const same = (a: { name: string; hash: string }) => (b: typeof a) => a.name === b.name && a.hash === b.hash;

export async function runGate(stores: Stores, project: Project, say: Say, options: GateOptions): Promise<GateReport> {
  const { dir, only, rebaseline = false } = options;
  const signer = signerOf(options);
  const ledger = readLedger(dir);
  const { near_misses, results, settings, runKey } = await runTrials(stores, project, say, options, ledger);

  const [fingerprint, parts] = [fingerprintOf(settings), fingerprintParts(settings)];
  const changed = ledger ? changedParts(ledger.parts, parts) : [];
  const held = compareWithBaseline(ledger, results);
  const nothingCompared = results.length > 0 && held.changes.length === 0;
  const problems = [...nearMissProblems(near_misses), ...goldenProblems(results, rebaseline ? [] : held.changes)];
  const found = { fingerprint, baseline: ledger?.passes.at(-1) ?? null, changed, signed_off_by: signer, near_misses };
  const report = (recorded_in: string | null): GateReport => ({
    passed: problems.length === 0,
    problems,
    ...found,
    ...held,
    recorded_in,
  });

  if (only && nothingCompared) problems.push('No golden has a baseline to be held against.');
  if (only) return report(null);

  const unsigned = signer ? undefined : whySignOff(ledger, changed, nothingCompared);
  if (unsigned && problems.length === 0) keepUnsigned(project.home, runKey, results);
  else dropUnsigned(project.home);
  if (unsigned) problems.push(`${unsigned} A person must sign it off: run again with --sign-off NAME.`);
  if (problems.length > 0) return report(null);

  const pass = { fingerprint, at: new Date().toISOString(), signed_off_by: signer, changed, rebaselined: rebaseline };
  writeLedger(dir, withPass(ledger, pass, parts, results));
  return report(ledgerPath(dir));
}

function signerOf({ repeats, signOff, rebaseline, models }: GateOptions): string | null {
  checkOptions({ models });
  const signer = parseInput(optionsSchema, { '--repeats': repeats, '--sign-off': signOff }, 'bad option')['--sign-off'];
  if (rebaseline && !signer) throw new InputError('--rebaseline needs a person behind it: add --sign-off NAME.');
  return signer ?? null;
}

/** `runKey` names all that the goldens' results depend on. */
async function runTrials(
  stores: Stores,
  project: Project,
  say: Say,
  options: GateOptions,
  ledger: Ledger | undefined,
): Promise<{ near_misses: NearMissResult[]; results: GoldenResult[]; settings: Settings; runKey: string }> {
  const { only, repeats, signOff, signal } = options;
  const sets = only === 'goldens' ? [] : await loadNearMisses(stores.archive, project, say, options);
  const goldens = only === 'near-misses' ? [] : await loadGoldens(stores.archive, project, say, options);
  const trials = new Trials(stores, say, await chooseSeating(project, say, protocolOf('decision'), options), signal);

  const near_misses = await trials.nearMisses(sets);
  const wording = trials.settings && fingerprintOf(trials.settings);
  const runKey = stableHash([trials.settings, wording, goldens.map(({ name, hash }) => [name, hash]), repeats, ledger]);
  // The goldens cost far more, and judges that cannot be trusted would be scoring them.
  const due = near_misses.every(({ ok }) => ok) ? goldens : [];
  const read = signOff && due.length > 0 ? findUnsigned(project.home, runKey) : undefined;
  if (read) say("The goldens' figures are those of the run that lacked a sign-off.");
  const results = read ?? (await trials.goldens(due, repeats));
  return { near_misses, results, settings: trials.settings as Settings, runKey };
}

function nearMissProblems(results: NearMissResult[]): string[] {
  const tell = (count: number, what: string): string[] => (count > 0 ? [`${what}: ${count}.`] : []);
  const wrong = results.filter(({ ok, verdict }) => !ok && verdict !== 'unanswered');
  return [
    ...tell(wrong.filter(({ sound }) => !sound).length, 'Near-misses that were not caught'),
    ...tell(wrong.filter(({ sound }) => sound).length, 'Sound controls that were rejected'),
    ...tell(results.filter(({ verdict }) => verdict === 'unanswered').length, 'Near-misses or controls with no answer'),
  ];
}

function compareWithBaseline(
  ledger: Ledger | undefined,
  results: GoldenResult[],
): Pick<GateReport, 'goldens' | 'goldens_missing' | 'changes'> {
  const baseline = results.length > 0 ? (ledger?.goldens ?? []) : [];
  const pairs = results.flatMap((result) => {
    const before = baseline.find(same(result))?.measures;
    return before ? [{ name: result.name, before, now: averageOf(result.runs) }] : [];
  });
  return {
    goldens: results.map((result) => ({ ...result, compared: baseline.some(same(result)) })),
    goldens_missing: baseline.filter((golden) => !results.some(same(golden))).map(({ name }) => name),
    changes: compare(pairs),
  };
}

function goldenProblems(results: GoldenResult[], changes: Change[]): string[] {
  const broken = results.flatMap(({ name, runs }) =>
    runs.flatMap(({ debate, error }) => (error ? [`${name} did not complete (${debate}): ${error}`] : [])),
  );
  return [...broken, ...changes.flatMap(({ measure, regression }) => (regression ? `${measure} ${regression}.` : []))];
}

function whySignOff(ledger: Ledger | undefined, changed: string[], nothingCompared: boolean): string | undefined {
  // Otherwise, deleting the baseline file would bypass the gate.
  if (!ledger) return 'This is the first run, and it sets the baseline.';
  const judging = changed.filter(affectsJudging);
  if (judging.length > 0) return `Scoring or synthesis has changed (${judging.join(', ')}).`;
  return nothingCompared ? 'No golden is in the baseline, so this run sets a new one.' : undefined;
}

/** Passing again with nothing changed only adds new goldens, so that repeated runs cannot lower the baseline step by step. */
function withPass(ledger: Ledger | undefined, pass: Pass, parts: Ledger['parts'], results: GoldenResult[]): Ledger {
  const goldens = results.map(({ name, hash, runs }) => ({ name, hash, measures: averageOf(runs) }));
  if (!ledger || pass.rebaselined || ledger.passes.at(-1)?.fingerprint !== pass.fingerprint) {
    return { version: 1, passes: [...(ledger?.passes ?? []), pass], parts, goldens };
  }
  const added = goldens.filter((golden) => !ledger.goldens.some(same(golden)));
  const kept = ledger.goldens.filter(({ name }) => !added.some((golden) => golden.name === name));
  const signed = pass.signed_off_by !== null && added.length > 0;
  return { ...ledger, passes: [...ledger.passes, ...(signed ? [pass] : [])], goldens: [...kept, ...added] };
}
