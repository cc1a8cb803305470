import { defaultPayloadConverter, type Payload, type PayloadConverter } from '@temporalio/common';

/**
 * The bundle's converter. A signal stays in history for good, so one whose bytes made the usual converter throw would
 * stall its debate on every replay. Here it reads as no value, which the schemas refuse like any other bad input.
 */
export const payloadConverter: PayloadConverter = {
  toPayload(value) {
    if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype)
      return defaultPayloadConverter.toPayload(value);
    // The same bytes as the SDK's own encoder gives, which is written in JavaScript.
    const encoder = new TextEncoder();
    return { metadata: { encoding: encoder.encode('json/plain') }, data: encoder.encode(JSON.stringify(value)) };
  },
  fromPayload<Value>(payload: Payload): Value {
    try {
      return defaultPayloadConverter.fromPayload(payload);
    } catch {
      return undefined as Value;
    }
  },
};
