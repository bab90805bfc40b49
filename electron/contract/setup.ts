import type { LaunchPlan } from './model.ts';
import type { Plain } from './plain.ts';
import type { InstallSource, Progress } from './runtime.ts';
import { describeSpeed, type TokenRates } from './speed.ts';
import { formatBytes } from './text.ts';

export interface SetupDownload {
  title: string;
  /** Absent when a package manager does not say. */
  sizeBytes?: number;
  /** Where it comes from. */
  source: string;
}

export interface SetupModel extends SetupDownload {
  /** Pulls exactly this, and is its id among the downloads. */
  name: string;
  /** What it will be launched with, and that in words. */
  plan?: LaunchPlan;
  summary?: string;
  speed?: TokenRates;
  /** What it takes once it is converted, when it is a publisher's own weights. */
  convertedBytes?: number;
  /** Too weak for most real work. It needs a yes of its own. */
  weak?: boolean;
  /** The user has already begun to download it. */
  started?: boolean;
}

/** What stands between this machine and a first answer. */
export interface SetupPlan {
  /** False when a model is usable already, or the user has hosts of their own. */
  needed: boolean;
  runtime?: SetupDownload & { id: InstallSource };
  model?: SetupModel;
  /** Better models that were passed over because they cannot be had. */
  refused: { title: string; reason: string; failure: Plain }[];
  /** Says that the only llama-server to be had is a slow one. */
  slowBuild?: string;
  /** Why set-up cannot go ahead. */
  problem?: string;
  failure?: Plain;
}

export type Proposal = Pick<SetupPlan, 'model' | 'refused' | 'problem' | 'failure'>;

export type SetupUpdate =
  ({ type: 'progress'; step: 'runtime' | 'model' } & Progress) | { type: 'note'; message: string };

/** The input of `setup.run` that agrees to this plan. */
export const agreeTo = ({
  model,
  runtime,
}: SetupPlan): { model?: string; runtime?: InstallSource; promisedSpeed?: number; promisedPlan?: LaunchPlan } => ({
  model: model?.name,
  runtime: runtime?.id,
  promisedSpeed: model?.speed?.write,
  promisedPlan: model?.plan,
});

/** What the user should know of a model before agreeing to it, a sentence each. */
export const detailsOf = ({ convertedBytes, summary, speed }: SetupModel): string[] =>
  [
    convertedBytes &&
      `These are the publisher's own weights. They are converted here, and then take ${formatBytes(convertedBytes)}.`,
    summary,
    speed && describeSpeed(speed),
  ].filter((line) => typeof line === 'string');
