// Small jobs of each kind whose right result is known. They are model-written, and easier than real work.
import type { JobKind } from '../../../contract/calibration.ts';
import type { JsonSchema } from '../../hosts/driver.ts';

export interface Sample {
  label: string;
  text: string;
}

export interface Question extends Sample {
  question: string;
  mode?: 'answer' | 'count';
  schema?: JsonSchema;
}

/** The engines of `ask_files` and `edit_files`, on the backend that is tried. */
export interface Tools {
  ask: (question: Question) => Promise<{ lead: string; rows: Record<string, unknown>[] }>;
  edit: (job: Sample & { instruction: string }) => Promise<string>;
}

/** Gives whether the result was right. */
type Trial = (tools: Tools) => Promise<boolean>;

const CLIENT: Sample = {
  label: 'client.py',
  text: `import os

CONNECT_SECONDS = 5
READ_SECONDS = 45
RETRIES = 3


def endpoint():
    # TODO: drop the old variable
    return os.environ.get("LEDGER_URL", "https://ledger.example")


def fetch(session, path):
    print("fetching", path)
    res = session.get(endpoint() + path, timeout=(CONNECT_SECONDS, READ_SECONDS))
    if res.status_code == 429:
        raise RuntimeError("slow down")
    return res.json()
`,
};

const BUILD: Sample = {
  label: 'build.log',
  text: `10:02:11 INFO Installing 214 packages
10:02:40 WARN left-pad is deprecated
10:02:52 INFO Compiling 87 files
10:03:05 ERROR src/invoice.ts:12 Cannot find module './rounding'
10:03:05 ERROR Process completed with exit code 2
`,
};

const ORDERS: Sample = {
  label: 'orders.csv',
  text: `id,city,status,items,total
1,Lyon,shipped,2,40
2,Oslo,returned,1,15
3,Lyon,shipped,6,120
4,Porto,open,3,75
5,Oslo,shipped,4,90
6,Lyon,returned,1,20
7,Porto,shipped,5,64
8,Lyon,open,2,33
`,
};

const leads =
  (sample: Sample, mode: Question['mode'], question: string, right: RegExp): Trial =>
  async ({ ask }) =>
    right.test((await ask({ ...sample, mode, question })).lead);

const recordOf = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
});

const extracts =
  (text: string, question: string, properties: Record<string, JsonSchema>, right: string[]): Trial =>
  async ({ ask }) => {
    const { rows } = await ask({ label: 'notes.txt', text, question, schema: recordOf(properties) });
    const found = rows.map((row) => Object.keys(properties).map((name) => String(row[name])));
    return found.map((values) => values.join(' ')).join() === right.join();
  };

const edits =
  (instruction: string, right: (before: string) => string): Trial =>
  async ({ edit }) =>
    (await edit({ ...CLIENT, instruction })) === right(CLIENT.text);

const [string, number] = [{ type: 'string' }, { type: 'number' }];

export const TRIALS: Record<JobKind, Trial[]> = {
  answers: [
    leads(CLIENT, 'answer', 'How long may reading a response take?', /\b45\b/),
    leads(CLIENT, 'answer', 'Which environment variable sets the address?', /LEDGER_URL/),
    leads(BUILD, 'answer', 'Why did the build fail?', /rounding/),
    leads(CLIENT, 'answer', 'How many connections does the pool keep open?', /^No answer/),
  ],
  counts: [
    leads(ORDERS, 'count', 'How many orders from Lyon were shipped?', /^2 of 8 /),
    leads(ORDERS, 'count', 'How many orders have more than 3 items?', /^3 of 8 /),
    leads(ORDERS, 'count', 'What is the sum of the totals of returned orders?', /^35 /),
    leads(ORDERS, 'count', 'Which city has the most orders?', /^`Lyon` 4\b/),
  ],
  extraction: [
    extracts(
      'Invoice A-17 came to 240 euros.\nThe office is closed on Friday.\nWe paid 85 euros for invoice B-02.\n',
      'List each invoice.',
      { invoice_number: string, euros: number },
      ['A-17 240', 'B-02 85'],
    ),
    extracts(
      'The mail server listens on port 2525.\nBackups run at night.\nPort 9187 belongs to the metrics exporter.\n',
      'List each port.',
      { port: number },
      ['2525', '9187'],
    ),
    extracts(
      'The kettle broke after two days.\nWonderful service, I will come again.\nNever ordering here again.\n',
      'Classify each review.',
      { mood: { type: 'string', enum: ['positive', 'negative'] } },
      ['negative', 'positive', 'negative'],
    ),
    extracts(
      'We upgraded redis to 7.2.4 on Monday.\nNothing else happened on Tuesday.\nThen nginx went to 1.27.0.\n',
      'List each program that was upgraded, with its new version.',
      { program: string, version: string },
      ['redis 7.2.4', 'nginx 1.27.0'],
    ),
  ],
  edits: [
    edits('Rename the variable res to response', (text) => text.replace(/\bres\b/g, 'response')),
    edits('Remove the TODO comment', (text) => text.replace(/ *# TODO.*\n/, '')),
    edits('Take out the print calls', (text) => text.replace(/ *print\(.*\n/, '')),
    edits('Raise RETRIES to 6', (text) => text.replace('RETRIES = 3', 'RETRIES = 6')),
  ],
};
