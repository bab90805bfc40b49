import tailwind from '@tailwindcss/vite';
import vue from '@vitejs/plugin-vue';
import { defineConfig, type Plugin } from 'vite';
import { PAGE_POLICY } from './electron/contract/page-policy.ts';

const SHARED_HEAD = `
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${PAGE_POLICY}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <meta name="color-scheme" content="light dark" />
    <link rel="icon" href="../resources/icons/app.svg" />
    <link rel="stylesheet" href="./style.css" />`;

const sharedHead: Plugin = {
  name: 'shared-head',
  // Before Vite looks for the files that a page needs.
  transformIndexHtml: { order: 'pre', handler: (html) => html.replace('<head>', `<head>${SHARED_HEAD}`) },
};

export default defineConfig({
  root: 'renderer',
  base: './',
  plugins: [vue({ features: { optionsAPI: false } }), tailwind(), sharedHead],
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    rollupOptions: { input: ['renderer/index.html', 'renderer/chat.html', 'renderer/dashboard.html'] },
    // The page comes from the disk or from the daemon, and not across the internet.
    chunkSizeWarningLimit: 800,
    // The policy allows no data: address.
    assetsInlineLimit: 0,
    // The first versions with light-dark(), which the themes rest on.
    target: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
