import type { Plain } from '../../contract/plain.ts';
import type { Settings } from '../../contract/settings.ts';
import { clip, quoteArgument } from '../../contract/text.ts';
import type { Backend, Host } from './host.ts';

/** Why no work can go somewhere now. It is no error, since every ranking of the backends makes many. */
export interface Obstacle {
  message: string;
  plain: Plain;
}

export const obstacle = (message: string, plain?: Partial<Plain>): Obstacle => ({
  message,
  plain: { text: message, ...plain },
});

export function obstacleAtHost(host: Host, { paused }: Settings): Obstacle | undefined {
  const { name, record, failure } = host;
  if (!record.accepted) {
    const message = `Host ${name} waits for the user to accept it: \`homeswarm hosts accept ${quoteArgument(name)}\`.`;
    return obstacle(message, { text: `The host ${name} gets no work until you accept it.`, mend: 'open_hosts' });
  }
  if (paused && host.place === 'this machine')
    return obstacle('The user paused Homeswarm.', { text: 'Homeswarm is paused.', mend: 'resume' });
  if (host.up) return undefined;
  const text = `${record.source === 'builtin' && failure ? '' : `The host ${name} is down.`} ${failure?.text ?? ''}`;
  return obstacle(`Host ${name} is down. ${host.lastError ?? ''}`.trim(), {
    mend: 'open_hosts',
    ...failure,
    text: text.trim(),
  });
}

export function obstacleAtModel(
  { name, model }: Backend,
  settings: Settings,
  anyAbility = false,
): Obstacle | undefined {
  if (settings.backendSwitches[name] === 'off')
    return obstacle(`The user switched ${name} off.`, {
      text: `${name} is switched off.`,
      mend: 'switch_on',
      subject: name,
    });
  if (!anyAbility && !model.abilities.includes('chat'))
    return obstacle(`${name} is not a chat model.`, { mend: 'get_model' });
  return model.problem ? obstacle(model.problem, model.failure) : undefined;
}

/** Why there is no model at all. The window names the first few causes, and mends the first. */
export function together(obstacles: Obstacle[]): Obstacle {
  const [first] = obstacles;
  if (!first) {
    return obstacle(
      'no backends configured. The user can get a model in the Homeswarm window or with `homeswarm models pull`, start Ollama, or run `homeswarm hosts add NAME URL`.',
      { text: 'There is no model yet.', mend: 'get_model' },
    );
  }
  const messages = [...new Set(obstacles.map(({ message }) => message))];
  const texts = [...new Set(obstacles.map(({ plain }) => plain.text))].slice(0, 3);
  return obstacle(`No local model is usable. ${clip(messages.join(' '), 800)}`, {
    ...first.plain,
    text: `No model can take work now. ${texts.join(' ')}`,
  });
}
