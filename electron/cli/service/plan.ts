import { posix, win32 } from 'node:path';
import { HomeswarmError } from '../../contract/errors.ts';

export interface ServicePlace {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  userHome: string;
  user: string;
  uid: number;
  /** On Windows, whether this is an administrator's terminal. */
  elevated: boolean;
  /** Homeswarm's own folder. */
  home: string;
  /** Node and our script. */
  program: string[];
}

/** A program and its arguments. */
export type Step = string[];

/** How one system keeps the daemon running, always as the user and never with more rights. */
export interface ServicePlan {
  manager: string;
  file: string;
  definition: Buffer;
  /** Variables that the steps need. */
  env: Record<string, string>;
  /** Makes it start at boot, where that is a step of its own. Its failure leaves a start at login. */
  bootStep?: Step;
  /** What it takes to start with nobody logged in, when this plan or its `bootStep` falls short of that. */
  bootRemedy?: string;
  start: Step[];
  /** What to do when a step of `start` fails. */
  startRemedy: string;
  /** Each may fail, because what it undoes may not be there. */
  remove: Step[];
  /** Succeeds when the manager will start it. */
  isEnabled: Step;
  /** Where to read why it did not start. */
  log: string;
}

export function planService(place: ServicePlace): ServicePlan {
  const words = [...place.program, 'service', 'run', place.home];
  const unwritable = words.find((word) => /\p{Cc}/u.test(word));
  if (unwritable) {
    const path = JSON.stringify(unwritable);
    throw new HomeswarmError('invalid', `A service cannot name ${path}, which holds a control character. Rename it.`);
  }
  if (place.platform === 'linux') return systemd(place, words);
  if (place.platform === 'darwin') return launchd(place, words);
  if (place.platform === 'win32') return taskScheduler(place, words);
  throw new HomeswarmError('unavailable', `There is no service for ${place.platform}, so ${OWN_SUPERVISOR}.`);
}

const OWN_SUPERVISOR = 'have a supervisor of your own run `homeswarm serve`';

function systemd({ env, userHome, user, uid }: ServicePlace, words: string[]): ServicePlan {
  const unit = 'homeswarm.service';
  const systemctl = (...args: string[]): Step => ['systemctl', '--user', ...args];
  // Variables are expanded in the arguments, and not in the program's own path.
  const quoted = words.map((word, index) => JSON.stringify(word.replace(index === 0 ? /%/g : /[%$]/g, '$&$&')));
  return {
    manager: 'systemd',
    file: posix.join(env.XDG_CONFIG_HOME || posix.join(userHome, '.config'), 'systemd', 'user', unit),
    definition: Buffer.from(`[Unit]
Description=Homeswarm
StartLimitIntervalSec=0

[Service]
ExecStart=${quoted.join(' ')}
Restart=on-failure
RestartSec=5
# The daemon ends its own llama-servers, and outlives one that runs out of memory.
KillMode=mixed
OOMPolicy=continue
# It prints a sign-in link, which does not belong in the journal.
StandardOutput=null
StandardError=journal

[Install]
WantedBy=default.target
`),
    // After `su` or `sudo -i` it is not set, and systemctl cannot find the user's manager.
    env: { XDG_RUNTIME_DIR: env.XDG_RUNTIME_DIR || `/run/user/${uid}` },
    bootStep: ['loginctl', '--no-ask-password', 'enable-linger', user],
    bootRemedy: `run \`sudo loginctl enable-linger ${user}\``,
    start: [systemctl('daemon-reload'), systemctl('enable', unit), systemctl('restart', unit)],
    startRemedy: `If this account has no systemd, as in a container, ${OWN_SUPERVISOR}.`,
    remove: [systemctl('disable', '--now', unit)],
    isEnabled: systemctl('is-enabled', unit),
    log: '`journalctl --user -u homeswarm`',
  };
}

const xml = (text: string): string => text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);

function launchd({ userHome, uid, home }: ServicePlace, words: string[]): ServicePlan {
  const label = 'app.homeswarm.daemon';
  const target = `gui/${uid}/${label}`;
  const file = posix.join(userHome, 'Library', 'LaunchAgents', `${label}.plist`);
  const log = posix.join(home, 'logs', 'service.log');
  return {
    manager: 'launchd',
    file,
    // Any other ProcessType has its CPU and disk throttled, and llama-server's with it.
    definition: Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${label}</string>
  <key>ProgramArguments</key><array>${words.map((word) => `<string>${xml(word)}</string>`).join('')}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key><string>${xml(log)}</string>
</dict>
</plist>
`),
    env: {},
    bootRemedy: 'turn on automatic login in System Settings, under Users & Groups',
    start: [
      ['launchctl', 'enable', target],
      ['launchctl', 'bootstrap', `gui/${uid}`, file],
    ],
    startRemedy: "It needs this account to be logged in at the Mac's screen; SSH is not enough. Log in and try again.",
    remove: [['launchctl', 'bootout', target]],
    isEnabled: ['launchctl', 'print', target],
    log,
  };
}

function taskScheduler({ env, user, elevated, home }: ServicePlace, words: string[]): ServicePlan {
  const account = xml(env.USERDOMAIN ? `${env.USERDOMAIN}\\${user}` : user);
  const schtasks = (action: string, ...args: string[]): Step => [
    'schtasks',
    action,
    '/TN',
    `Homeswarm-${user}`,
    ...args,
  ];
  const file = win32.join(home, 'service.xml');
  // Task Scheduler restarts only what failed to launch, and at a login it would show Node's console.
  const [command, ...args] = [...(elevated ? [] : ['conhost.exe', '--headless']), ...words, '--restart'];
  const quoted = args.map((word) => (/\s/.test(word) ? `"${word.replace(/\\+$/, '$&$&')}"` : word));
  return {
    manager: 'Task Scheduler',
    file,
    // Left to its defaults, a task has a low priority, stops on battery and is ended after three days.
    definition: Buffer.from(
      `\ufeff<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>${elevated ? '<BootTrigger/>' : `<LogonTrigger><UserId>${account}</UserId></LogonTrigger>`}</Triggers>
  <Principals>
    <Principal id="User">
      <UserId>${account}</UserId>
      <LogonType>${elevated ? 'S4U' : 'InteractiveToken'}</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="User">
    <Exec><Command>${xml(command)}</Command><Arguments>${xml(quoted.join(' '))}</Arguments></Exec>
  </Actions>
</Task>
`,
      'utf16le',
    ),
    env: {},
    bootRemedy: elevated ? undefined : "install it again from an administrator's terminal",
    start: [schtasks('/Create', '/XML', file, '/F'), schtasks('/Run')],
    startRemedy: `Try again from an administrator's terminal, or ${OWN_SUPERVISOR}.`,
    remove: [schtasks('/End'), schtasks('/Delete', '/F')],
    isEnabled: schtasks('/Query'),
    log: win32.join(home, 'logs', 'service.log'),
  };
}

const KEPT =
  /^(HOMESWARM|HF|OLLAMA|CUDA|HIP|ROCR|GGML)_|^(PATH|LD_LIBRARY_PATH|(HTTPS?|ALL|NO)_PROXY|XDG_CACHE_HOME|LLAMA_CACHE)$/i;

/** The variables of the installing shell that a service, which has no shell, needs to find programs, models and GPUs. */
export const keptVariables = (env: NodeJS.ProcessEnv): Record<string, string> =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value = '']) =>
      KEPT.test(name) && !/TOKEN|KEY|SECRET|PASSWORD|^HOMESWARM_HOME$/i.test(name) ? [[name, value]] : [],
    ),
  );
