// Runs an extension as Claude Desktop does: in an Electron utility process, with its input handed over as messages.
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';

const [script, ...args] = JSON.parse(process.env.EXTENSION);

if (process.type === 'utility') {
  const stdin = new PassThrough();
  Object.defineProperty(process, 'stdin', { value: stdin });
  process.parentPort.on('message', ({ data }) => stdin.write(data));
  process.argv = ['node', script, ...args];
  // Claude's own program cannot be run as Node.
  process.execPath = '/bin/false';
  void import(pathToFileURL(script));
} else {
  const { app, utilityProcess } = await import('electron');
  void app.whenReady().then(() => {
    const extension = utilityProcess.fork(import.meta.filename);
    process.stdin.setEncoding('utf8').on('data', (text) => extension.postMessage(text));
    process.stdin.on('end', () => app.quit());
  });
}
