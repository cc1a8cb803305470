import type { PartialReply } from './replies/partial-reply';
import type { Connection, Transport } from './http/transport';
import type { EmbedRequest, Found, ModelRequest } from './model';
import type { Feature, Plan } from './errors/step-down';

/** One request on the wire. The adapter fills `draft` as the reply comes, so that a failure keeps what there was. */
export interface Attempt {
  request: ModelRequest;
  plan: Plan;
  draft: PartialReply;
  /** Call it on each piece of real progress. */
  heard(transport: Transport): void;
}

export interface Embedded {
  vectors: number[][];
  tokens: number | null;
}

/** A wire protocol. Its methods throw a Failure. */
export interface Adapter {
  /** What this protocol never takes, so that no request is spent on finding out. */
  lacks?: Feature[];
  send(to: Connection, attempt: Attempt): Promise<void>;
  embed(to: Connection, request: EmbedRequest): Promise<Embedded>;
  check(to: Connection, model: string): Promise<Found>;
}
