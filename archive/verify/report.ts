import type { LoadedSource } from '../../domain/evidence/source';
import type { TrailEvent } from '../chain';
import { isSignatureOf, type Signature } from '../crypto/signing';

export interface Problem {
  debate: string | null;
  /** Such as `line 7`, `entry 3` or `ledger entry 12`. */
  where: string;
  problem: string;
}

export interface Verification {
  ok: boolean;
  debates: number;
  /** Debates that have not ended, and so have no final seal. */
  open: number;
  purged: number;
  /** Debates in an encrypted archive that have entries from before the key was set. */
  unencrypted: number;
  entries: number;
  /** Quote checks, and rounds of judging, that were computed again. */
  citations: number;
  scorings: number;
  /** The public keys whose signatures hold. */
  signed_by: string[];
  /** The last hash of the file's trail, or of the archive's ledger. */
  head: string | null;
  problem_count: number;
  /** The first 100. */
  problems: Problem[];
}

/** Follows one debate's events, and reports results that cannot be reproduced from its trail. */
export type Inspector = (event: TrailEvent, sources: LoadedSource[]) => string[];

export interface VerifyOptions {
  /** With any, all that can be signed must be signed by one of them. */
  publicKeys?: string[];
  /** A `head` from an earlier verification, which must still be in the chain. */
  head?: string;
  createInspector?: (tally: Pick<Verification, 'citations' | 'scorings'>) => Inspector;
}

const MAX_PROBLEMS = 100;

/** A verification under way. */
export class Report {
  readonly result: Verification = {
    ok: true,
    debates: 0,
    open: 0,
    purged: 0,
    unencrypted: 0,
    entries: 0,
    citations: 0,
    scorings: 0,
    signed_by: [],
    head: null,
    problem_count: 0,
    problems: [],
  };
  private metHead = false;

  constructor(readonly options: VerifyOptions) {}

  fail(debate: string | null, where: string, problem: string): void {
    this.result.ok = false;
    this.result.problem_count += 1;
    if (this.result.problems.length < MAX_PROBLEMS) this.result.problems.push({ debate, where, problem });
  }

  /** What is wrong with a signature, or with its absence. */
  signatureProblem(message: string, signature: Signature | undefined): string | undefined {
    const { publicKeys = [] } = this.options;
    if (!signature) return publicKeys.length > 0 ? 'it is not signed' : undefined;
    if (!isSignatureOf(message, signature)) return 'its signature does not hold';
    if (publicKeys.length > 0 && !publicKeys.includes(signature.key)) return 'it is signed with another key';
    if (!this.result.signed_by.includes(signature.key)) this.result.signed_by.push(signature.key);
    return undefined;
  }

  reach(hash: string): void {
    this.result.head = hash;
    this.metHead ||= hash === this.options.head;
  }

  finish(): Verification {
    if (this.options.head !== undefined && !this.metHead) {
      this.fail(null, 'head', `the chain does not pass through ${this.options.head}: it was cut back or written again`);
    }
    return this.result;
  }
}
