import { LRUCache } from 'lru-cache';
import { describeWithMend } from '../domain/models/call';
import { InputError } from '../domain/errors';
import { findProvider } from '../domain/models/find-provider';
import { stepsOf, type Step } from '../domain/study/order';
import type { Study } from '../domain/study/study';
import type { Services } from './dependencies';
import { jobOf, type Job } from './study-jobs';

export interface WaveRequest {
  /** The hash of the snapshot that holds the study. */
  study: string;
  from: number;
  retryFailed: boolean;
}

export interface Wave {
  jobs: Job[];
  /** The step to look at after these. */
  next: number;
  total: number;
  stage: string;
}

/** A wave is one payload, which Temporal caps at 2 MB. */
const WAVE_CHARACTERS = 200_000;

const stageOf = (step: Step): string => (step.evaluate ? 'evaluator' : step.arm.name);

/** A study travels by reference, and is handed to its workflow a wave at a time. */
export class Studies {
  private readonly loaded = new LRUCache<string, { study: Study; steps: Step[] }>({ max: 4 });

  constructor(private readonly services: Services) {}

  /** The next jobs that the archive lacks, all of one stage. */
  async nextWave({ study: hash, from, retryFailed }: WaveRequest): Promise<Wave> {
    const { study, steps } = await this.load(hash);
    const wave: Wave = { jobs: [], next: from, total: steps.length, stage: '' };
    for (let size = 0; wave.jobs.length < study.concurrency && size < WAVE_CHARACTERS; wave.next++) {
      const step = steps[wave.next];
      if (!step || (wave.jobs.length > 0 && stageOf(step) !== wave.stage)) break;
      const job = await jobOf(this.services.archive, study, step, retryFailed);
      if (!job) continue;
      wave.stage = stageOf(step);
      wave.jobs.push(job);
      size += JSON.stringify(job).length;
    }
    return wave;
  }

  /** Each model's digest. It names every model that cannot be used, so that nothing is spent on half a study. */
  async identify({ models, profile }: { models: string[]; profile?: string }): Promise<Study['digests']> {
    const { providers } = (await this.services.profiles.get(profile)).config;
    const digests: Study['digests'] = {};
    const problems: string[] = [];
    for (const id of models) {
      const known = findProvider(providers, id);
      const found = known.ok ? await this.services.models.check(known.provider, known.model) : known;
      if (found.ok) digests[id] = found.digest ?? null;
      else problems.push(describeWithMend(id, found.fault));
    }
    if (problems.length > 0) throw new InputError(['The experiment cannot start.', ...problems].join('\n'));
    return digests;
  }

  private async load(hash: string): Promise<{ study: Study; steps: Step[] }> {
    const known = this.loaded.get(hash);
    if (known) return known;
    const snapshot = await this.services.archive.snapshot(hash);
    if (!snapshot) {
      throw new InputError(
        "The worker's archive lacks the experiment's plan. Give the client and the workers the same MOOT_DATABASE_URL, and run it again.",
      );
    }
    const study = JSON.parse(snapshot.text) as Study;
    const planned = { study, steps: stepsOf(study) };
    this.loaded.set(hash, planned);
    return planned;
  }
}
