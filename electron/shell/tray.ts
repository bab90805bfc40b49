import { Menu, Tray, type MenuItemConstructorOptions } from 'electron';
import { menuOf, summarize, type Action, type Item, type Mood, type TrayState } from './menu.ts';
import { appPath } from './paths.ts';
import { escapeLabel, trayIconName } from './platform.ts';

const iconOf = (mood: Mood): string => appPath('resources', 'icons', 'tray', trayIconName(mood, process.platform));

/** Shows a `TrayState`. It keeps only what it last drew, since drawing again disturbs a menu that is open. */
export class AppTray {
  readonly #tray = new Tray(iconOf('loading'));
  #mood: Mood = 'loading';
  #drawn = '';

  constructor(
    private readonly act: (action: Action) => void,
    onPointedAt: () => void,
  ) {
    // A click opens the menu on macOS, and on Windows people expect the window.
    if (process.platform !== 'darwin') this.#tray.on('click', () => act({ type: 'open' }));
    this.#tray.on('mouse-enter', onPointedAt);
  }

  show(state: TrayState): void {
    const { mood, text } = summarize(state);
    if (mood !== this.#mood) this.#tray.setImage(iconOf((this.#mood = mood)));
    const items = menuOf(state);
    const drawing = JSON.stringify(items);
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    this.#tray.setToolTip(`Homeswarm: ${text}`);
    this.#tray.setContextMenu(Menu.buildFromTemplate(items.map((item) => this.#template(item))));
  }

  #template(item: Item): MenuItemConstructorOptions {
    if (item === 'separator') return { type: 'separator' };
    const { action, checked, submenu } = item;
    const label = escapeLabel(item.label);
    if (submenu) return { label, submenu: submenu.map((inner) => this.#template(inner)) };
    const click = (): void => {
      // Electron has flipped the box itself, which is wrong if the action fails.
      this.#drawn = '';
      if (action) this.act(action);
    };
    return { label, type: checked === undefined ? 'normal' : 'checkbox', checked, enabled: !!action, click };
  }
}
