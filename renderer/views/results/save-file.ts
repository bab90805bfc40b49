import { desktop } from '../../api/run.ts';
import { announce } from '../../state/toasts.ts';

/** A browser has read the address by then, however long its user takes to choose a folder. */
const KEPT_MS = 60_000;

/** Saves text on the machine at which the user sits. */
export async function saveFile(name: string, text: string): Promise<void> {
  if (desktop) {
    const path = await desktop.saveFile({ name, text });
    if (path) announce(`Saved ${path}.`);
    return;
  }
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
