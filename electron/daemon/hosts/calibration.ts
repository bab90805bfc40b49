import type { Calibration } from '../../contract/calibration.ts';
import type { SettingsStore } from '../store/settings.ts';
import type { Backend } from './host.ts';

/** Undefined for a backend that was never calibrated, or that now serves another model. */
export function calibrationOf({ current }: SettingsStore, { name, model }: Backend): Calibration | undefined {
  const calibration = current.calibrations[name];
  return calibration && calibration.parameters === model.parameters ? calibration : undefined;
}
