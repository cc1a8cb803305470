export const CONFIG = ['-c, --config <file>', 'the config file (default: MOOT_CONFIG, else moot.yaml here)'] as const;

/** For an option that may be given more than once. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
