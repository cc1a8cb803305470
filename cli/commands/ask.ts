import { askDebate } from '../../client/debates/ask';
import { resolveId } from '../../client/debates/ids';
import { readRecord } from '../../client/debates/read';
import { renderAsk } from '../../client/render/ask';
import { currentUser } from '../../client/user';
import { detachable } from '../detach';
import type { SeatingFlags } from '../flags';
import { printResult, say } from '../output';
import { ProgressDisplay } from '../progress';
import { withStores } from '../stores';

export async function ask(given: string, question: string, flags: SeatingFlags & { by?: string }): Promise<void> {
  const { model: models, local, by = currentUser() } = flags;
  await withStores(flags, async (stores, project) => {
    const id = await resolveId(stores, given);
    const progress = new ProgressDisplay(flags.verbose);
    const { onEvent, onRetry, onWait } = progress;
    const answered = await detachable((onInterrupt) => {
      const onLaunch = (): void =>
        onInterrupt(() => {
          progress.stop();
          say(`\nDetached. The answer is still being written: \`moot show ${id} --transcript\` will have it.`);
        });
      const options = { models, local, by, onEvent, onRetry, onWait, onLaunch };
      return askDebate(stores, project, say, id, question, options).finally(() => progress.stop());
    });
    const record = await readRecord(stores, id);
    printResult(flags, answered, () => renderAsk(record, answered));
  });
}
