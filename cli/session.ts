import { openSession, type Session } from '../client/session';
import { say } from './output';

export async function withSession<Result>(
  options: { config?: string },
  action: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = await openSession({ config: options.config, onNotice: say });
  try {
    return await action(session);
  } finally {
    await session.close();
  }
}
