import { loadProject, type Project } from '../client/project';
import { closeStores, openStores, type Stores } from '../client/stores';
import { say } from './output';

/** Opens the stores of the project in the working folder for as long as `action` runs. */
export async function withStores<Result>(
  options: { config?: string },
  action: (stores: Stores, project: Project) => Promise<Result>,
): Promise<Result> {
  const project = await loadProject({ config: options.config });
  const stores = await openStores(project, say);
  try {
    return await action(stores, project);
  } finally {
    await closeStores(stores);
  }
}
