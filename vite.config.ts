import tailwind from '@tailwindcss/vite';
import vue from '@vitejs/plugin-vue';
import { defineConfig, type Plugin } from 'vite';
import { PAGE_POLICY } from './electron/contract/page-policy.ts';

const pagePolicy: Plugin = {
  name: 'page-policy',
  transformIndexHtml: (html) => html.replace('PAGE_POLICY', PAGE_POLICY),
};

export default defineConfig({
  root: 'renderer',
  base: './',
  plugins: [vue({ features: { optionsAPI: false } }), tailwind(), pagePolicy],
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    rollupOptions: { input: ['renderer/index.html', 'renderer/chat.html', 'renderer/dashboard.html'] },
    // The policy allows no data: address.
    assetsInlineLimit: 0,
    // The first versions with light-dark(), which the themes rest on.
    target: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
