import { Menu, Tray, type MenuItemConstructorOptions } from 'electron';
import { menuOf, summarize, withoutProgress, type Action, type Item, type Mood, type TrayState } from './menu.ts';
import { appPath } from './paths.ts';
import { escapeLabel, trayIconName } from './platform.ts';

const PROGRESS_EVERY_MS = 10_000;

const iconOf = (mood: Mood): string => appPath('resources', 'icons', 'tray', trayIconName(mood, process.platform));

/**
 * Shows a `TrayState`. Setting a menu closes one that is open, and Linux does not say when one is. So the icon follows
 * every change, while the menu follows mere progress only now and then, or Pause could not be reached in a busy spell.
 */
export class AppTray {
  readonly #tray = new Tray(iconOf('loading'));
  #state?: TrayState;
  #mood: Mood = 'loading';
  #text = '';
  #drawn?: { all: string; steady: string };
  #resting?: NodeJS.Timeout;
  #isOpen = false;

  constructor(
    private readonly act: (action: Action) => void,
    onPointedAt: () => void,
  ) {
    // A click opens the menu on macOS, and on Windows people expect the window.
    if (process.platform !== 'darwin') this.#tray.on('click', () => act({ type: 'open' }));
    // Windows and macOS tell us this, so there the menu is current when it opens.
    this.#tray.on('mouse-enter', () => {
      this.#endRest();
      onPointedAt();
    });
  }

  show(state: TrayState): void {
    this.#state = state;
    const { mood, text } = summarize(state);
    if (mood !== this.#mood) this.#tray.setImage(iconOf((this.#mood = mood)));
    if (text !== this.#text) this.#tray.setToolTip(`Homeswarm: ${(this.#text = text)}`);
    this.#drawMenu();
  }

  #drawMenu(): void {
    if (!this.#state || this.#isOpen) return;
    const items = menuOf(this.#state);
    const drawing = { all: JSON.stringify(items), steady: JSON.stringify(menuOf(withoutProgress(this.#state))) };
    if (drawing.all === this.#drawn?.all) return;
    if (drawing.steady === this.#drawn?.steady) {
      if (this.#resting) return;
      this.#resting = setTimeout(() => this.#endRest(), PROGRESS_EVERY_MS);
    }
    this.#drawn = drawing;
    const menu = Menu.buildFromTemplate(items.map((item) => this.#template(item)));
    if (process.platform !== 'linux') {
      menu.on('menu-will-show', () => (this.#isOpen = true));
      // The click that closed it is delivered after this, and needs its menu.
      menu.on('menu-will-close', () => void setTimeout(() => this.#onClosed(), 100));
    }
    this.#tray.setContextMenu(menu);
  }

  #onClosed(): void {
    this.#isOpen = false;
    this.#drawMenu();
  }

  #endRest(): void {
    clearTimeout(this.#resting);
    this.#resting = undefined;
    this.#drawMenu();
  }

  #template(item: Item): MenuItemConstructorOptions {
    if (item === 'separator') return { type: 'separator' };
    const { action, checked, submenu } = item;
    const label = escapeLabel(item.label);
    if (submenu) return { label, submenu: submenu.map((inner) => this.#template(inner)) };
    const click = (): void => {
      // Electron has flipped the box itself, which is wrong if the action fails.
      this.#drawn = undefined;
      this.#isOpen = false;
      if (action) this.act(action);
    };
    return { label, type: checked === undefined ? 'normal' : 'checkbox', checked, enabled: !!action, click };
  }
}
