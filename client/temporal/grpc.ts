import { defaultGrpcRetryOptions, makeGrpcRetryInterceptor, type ConnectionOptions } from '@temporalio/client';
import { messageOf } from '../../domain/errors';

type Interceptor = NonNullable<ConnectionOptions['interceptors']>[number];
type Call = ReturnType<Interceptor>;

const FAILED_PRECONDITION = 9;

/** The SDK retries from a timer. If the connection has been closed by then, the throw would end the whole process. */
const failingOnceClosed: Interceptor = (options, nextCall) => {
  try {
    return nextCall(options) as Call;
  } catch (error) {
    const ignore = (): void => undefined;
    const start: Call['start'] = (metadata, listener) =>
      process.nextTick(() => {
        listener?.onReceiveMessage?.(null);
        listener?.onReceiveStatus?.({ code: FAILED_PRECONDITION, details: messageOf(error), metadata });
      });
    const rest = ['sendMessage', 'sendMessageWithContext', 'halfClose', 'startRead', 'cancelWithStatus'];
    return { start, ...Object.fromEntries(rest.map((method) => [method, ignore])) } as Call;
  }
};

export const GRPC_OPTIONS: ConnectionOptions = {
  // By default gRPC waits ever longer for a server that is away, up to two minutes.
  channelArgs: { 'grpc.initial_reconnect_backoff_ms': 250, 'grpc.max_reconnect_backoff_ms': 1000 },
  interceptors: [makeGrpcRetryInterceptor(defaultGrpcRetryOptions()), failingOnceClosed],
};
