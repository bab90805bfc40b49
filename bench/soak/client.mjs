import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const FILES = {
  'notes.md': `${lines(40, (index) => `Note ${index} says nothing new.`)}The port is 8090.\n`,
  'code.js': `export const oldName = 1;\n${lines(200, (index) => `export const value${index} = ${index};`)}`,
};
const YES_OR_NO = {
  type: 'object',
  properties: { ok: { type: 'boolean' } },
  required: ['ok'],
  additionalProperties: false,
};
const UNFINISHED = ['pending', 'running'];
let tickets = 0;

/** One MCP client with a project of its own. It notes all that it is told, for the audit. */
export class Client {
  /** One for each task that it asked for: `{ ticket, id?, told?, seen? }`. */
  orders = [];
  errors = [];
  /** What was wrong at once. */
  faults = [];
  calls = 0;

  constructor(random) {
    this.random = random;
  }

  async connect(machine, name) {
    this.machine = machine;
    this.bridge = await machine.connect(name, FILES);
  }

  async workUntil(end) {
    const jobs = [
      ...Array(4).fill(() => this.#order('delegate_task', 'prompt', { backend: this.#host() })),
      ...Array(2).fill(() => this.#order('delegate_task', 'prompt', { backend: 'local/tiny', schema: YES_OR_NO })),
      () => this.#order('ask_files', 'question', { files: ['*.md'], backend: this.#host() }),
      () => this.#order('spawn_agent_task', 'prompt', { backend: this.#host() }),
      () => this.#call('quick_swarm', { tasks: ['Say one thing.', 'Say another.'] }),
      () => this.#batch(),
      () => this.#write(),
      () => this.#editAndUndo(),
      () => this.#converse(),
      () => this.#call('health_check', {}),
    ];
    while (Date.now() < end) {
      await jobs[Math.floor(this.random() * jobs.length)]();
      await sleep(1000 + this.random() * 3000);
    }
  }

  /** What is wrong with its files, once the faults have ended. */
  async checkFiles() {
    await this.#undo();
    const { project } = this.bridge;
    const strays = readdirSync(project).filter((name) => !(name in FILES) && name !== 'out.txt');
    const changed = Object.keys(FILES).filter((name) => readFileSync(join(project, name), 'utf8') !== FILES[name]);
    return [...strays.map((name) => `${name} was left behind`), ...changed.map((name) => `${name} was not restored`)];
  }

  #host() {
    return this.random() < 0.5 ? 'one/model' : 'two/model';
  }

  async #call(tool, input) {
    this.calls++;
    return this.bridge.call(tool, input).catch((error) => void this.errors.push(error.message));
  }

  async #start(tool, field, input) {
    const order = { ticket: `ticket-${++tickets}`, tool };
    this.orders.push(order);
    const text = await this.#call(tool, { ...input, [field]: `${order.ticket}: ${input[field] ?? 'Which port?'}` });
    if (text?.startsWith('{"id"')) order.id = JSON.parse(text).id;
    else if (tool.startsWith('spawn')) order.id = text;
    else order.told = text;
    return order;
  }

  async #wait(order) {
    for (let polls = 0; order.id && !order.seen && polls < 12; polls++) {
      const text = await this.#call('wait_task', { task_id: order.id });
      if (!text) await sleep(2000);
      else if (!UNFINISHED.includes(JSON.parse(text).status)) order.seen = JSON.parse(text);
    }
    return order;
  }

  async #order(tool, field, input) {
    return this.#wait(await this.#start(tool, field, input));
  }

  async #batch() {
    const orders = [];
    for (let count = 0; count < 4; count++)
      orders.push(await this.#start('spawn_task', 'prompt', { backend: this.#host() }));
    if (orders[3].id) await this.#call('cancel_task', { task_id: orders[3].id });
    for (const order of orders) await this.#wait(order);
  }

  async #write() {
    const { ticket, seen } = await this.#order('spawn_task', 'prompt', {
      backend: this.#host(),
      output_path: 'out.txt',
    });
    if (seen?.status !== 'completed') return;
    const written = readFileSync(join(this.bridge.project, 'out.txt'), 'utf8');
    if (!written.includes(`${ticket} `)) this.faults.push(`${ticket} completed, and its file holds: ${written}`);
  }

  #editTickets = [];

  async #editAndUndo() {
    if (!(await this.#undo())) return;
    const input = { instruction: 'Rename oldName to newName.', files: ['code.js'], backend: this.#host() };
    const { ticket, told, seen } = await this.#order('edit_files', 'instruction', input);
    if (told || seen?.status === 'completed') {
      if (!this.#isEdited()) this.faults.push(`An edit was reported and not made: ${told ?? seen.result}`);
    }
    this.#editTickets.unshift(ticket);
  }

  #isEdited = () => readFileSync(join(this.bridge.project, 'code.js'), 'utf8').includes('newName');

  async #undo() {
    // A call that was cut off gave no id, and its edit may have landed since.
    for (const ticket of this.#editTickets.slice(0, 3)) {
      if (!this.#isEdited()) break;
      const listed = await this.machine.run('tasks.list', { search: `${ticket}:` }).catch(() => undefined);
      if (listed?.total) await this.#call('undo_task', { task_id: listed.tasks[0].id });
    }
    return !this.#isEdited();
  }

  async #converse() {
    const id = await this.#call('create_session', { backend: this.#host() });
    if (!id) return;
    const said = [];
    for (let turn = 0; turn < 2; turn++) said.push(await this.#order('send_message', 'message', { session_id: id }));
    const history = await this.#call('session_history', { session_id: id });
    for (const { ticket } of history ? said.filter(({ told }) => told) : []) {
      const count = history.split(`Done with ${ticket} `).length - 1;
      if (count !== 1) this.faults.push(`The reply to ${ticket} is in its session ${count} times.`);
    }
    await this.#call('close_session', { session_id: id });
  }
}
