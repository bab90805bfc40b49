import type { Download } from '../../../electron/contract/download.ts';
import type { LibraryModel, LoadState, Verdict } from '../../../electron/contract/model.ts';
import type { Label } from '../../ui/format.ts';

export const FIT_LABELS: Record<Verdict, Label> = {
  gpu: { text: 'Fits on the GPU', tone: 'good' },
  split: { text: 'Partly on the GPU', tone: 'busy' },
  cpu: { text: 'Runs on the CPU', tone: 'plain' },
  'too big': { text: 'Too big', tone: 'bad' },
  unknown: { text: 'Fit unknown', tone: 'plain' },
};

export const LOAD_LABELS: Record<LoadState, Label> = {
  unloaded: { text: 'Not loaded', tone: 'plain' },
  loading: { text: 'Loading', tone: 'busy' },
  loaded: { text: 'Loaded', tone: 'good' },
  failed: { text: 'Failed to load', tone: 'bad' },
};

export const SOURCE_NAMES: Record<LibraryModel['source'], string | undefined> = {
  homeswarm: undefined,
  folder: 'from your folder',
  ollama: 'from Ollama',
  lmstudio: 'from LM Studio',
  huggingface: 'from the Hugging Face cache',
  'llama.cpp': 'from llama.cpp',
};

export const DOWNLOAD_STATES: Record<Download['state'], string> = {
  waiting: 'Waiting',
  downloading: 'Downloading',
  retrying: 'Retrying',
  verifying: 'Checking',
  converting: 'Converting',
  paused: 'Paused',
  failed: 'Failed',
};

export const SLOW_BUILD_HINT = 'A build from github.com does.';
