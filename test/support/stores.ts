import { loadProject, type SessionOptions } from '../../client/project';
import { closeStores, openStores } from '../../client/stores';

export const quiet = () => undefined;

export type Opened = Awaited<ReturnType<typeof openProject>>;

/** What a `Moot` holds, for a test of the functions under it. */
export async function openProject(options: SessionOptions) {
  const project = await loadProject(options);
  const stores = await openStores(project, quiet);
  return { ...stores, project, close: () => closeStores(stores) };
}
