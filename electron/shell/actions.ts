import { messageOf } from '../contract/errors.ts';
import { usualTerms } from '../contract/grant.ts';
import type { DaemonLink } from './daemon-link.ts';
import { setStartAtLogin } from './login.ts';
import { oneLine, type Action } from './menu.ts';
import type { Notice } from './notices.ts';
import type { AppWindow } from './window.ts';

export interface ActionDeps {
  link: DaemonLink;
  window: AppWindow;
  notify(notice: Notice): void;
  logFailure(error: unknown): void;
  drawTray(): void;
  desktopChanged(): void;
  installUpdate(): Promise<void>;
  quit(hold: boolean): Promise<void>;
}

/** Does what the user chose in the tray. A menu cannot show a result, so a failure comes as a notice and a row. */
export class Actions {
  readonly switchingOn = new Set<string>();
  failure?: string;

  constructor(private readonly shell: ActionDeps) {}

  async perform(action: Action): Promise<void> {
    this.failure = undefined;
    try {
      await this.#perform(action);
    } catch (error) {
      this.failure = messageOf(error);
      this.shell.logFailure(error);
      const route = action.type === 'connect' ? '/clients' : action.type === 'switch' ? '/models' : '/logs';
      this.shell.notify({ title: 'That did not work', body: oneLine(this.failure, 240), route });
    }
    this.shell.desktopChanged();
  }

  async #perform(action: Action): Promise<unknown> {
    const { shell } = this;
    const { run } = shell.link;
    switch (action.type) {
      case 'open':
        return shell.window.open(action.route);
      case 'switch':
        return this.#switch(action.backend, action.to);
      case 'pause':
        if (action.paused) this.switchingOn.clear();
        return run('backends.pause', { paused: action.paused });
      case 'share': {
        const { on, peers } = await run('sharing.set', { on: action.on });
        // Until a machine is paired, sharing is of no use without a code.
        return on && peers.length === 0 && shell.window.open('/hosts/code');
      }
      case 'cancelTask':
        return run('cancel_task', { task_id: action.id });
      case 'connect': {
        const { name, todo } = (await run('clients.add', { id: action.client, skill: action.skill })).client;
        return shell.notify({ title: `Added to ${name}`, body: todo ?? 'It is ready to use.', route: '/clients' });
      }
      case 'allow': {
        const { kind, value } = action.request;
        return run('grants.add', { kind, value, ...usualTerms(action.request) });
      }
      case 'dismiss': {
        const { kind, value, client } = action.request;
        return run('grants.dismiss', { kind, value, client });
      }
      case 'startAtLogin':
        return setStartAtLogin(action.on);
      case 'start':
        return shell.link.start();
      case 'installUpdate':
        return shell.installUpdate();
      case 'closeTray':
      case 'quit':
        return shell.quit(action.type === 'quit');
    }
  }

  async #switch(name: string, to: 'on' | 'off'): Promise<void> {
    if (to === 'on') this.switchingOn.add(name);
    else this.switchingOn.delete(name);
    this.shell.drawTray();
    try {
      await this.shell.link.run('backends.switch', { name, to });
    } catch (error) {
      // A load that the user ended, by unticking or pausing, has not failed.
      if (to === 'off' || this.switchingOn.has(name)) throw error;
    } finally {
      if (to === 'on') this.switchingOn.delete(name);
    }
  }
}
