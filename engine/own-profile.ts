import { discoverModels, withDiscovered } from '../config/discover';
import type { Config, Profile, Profiles } from '../domain/config/config';
import { hasModels } from '../domain/models/seats';

/** A debate from a plain Temporal client names no models: where the config has none either, seat what can be found. */
export async function seatDiscovered(profile: Profile): Promise<Profile> {
  const { config } = profile;
  if (hasModels(config.settings)) return profile;
  const found = await discoverModels(config);
  if (found.length === 0) return profile;
  return { ...profile, config: { ...config, settings: withDiscovered(config.settings, found) } };
}

/** A foreground worker has one config, and serves every debate with it. */
export function singleProfile(config: Config): Profiles {
  return { get: async (id) => (id === undefined ? seatDiscovered({ id: 'worker', config }) : { id, config }) };
}
