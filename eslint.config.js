import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import typescript from 'typescript-eslint';

const FRONTS = ['shell', 'cli', 'bridge', 'compat'];

/** Imports run one way: fronts → daemon → contract. Only the shell and Electron's entries import Electron. */
function mayNotImport(files, folders, morePatterns = []) {
  const patterns = [
    { regex: `^\\.\\.?/(.*/)?(${folders.join('|')})/`, message: 'Imports run one way: fronts → daemon → contract.' },
    { regex: '^electron($|-)', message: 'Only electron/shell imports Electron.' },
    ...morePatterns,
  ];
  return { files, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const noNode = [{ regex: '^node:', message: 'This code also runs in a browser and does no I/O of its own.' }];

export default defineConfig(
  globalIgnores(['dist', 'release', 'test/fixtures']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['electron/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      // AbortSignal.reason is typed as any, and passing it on is the convention.
      '@typescript-eslint/prefer-promise-reject-errors': ['error', { allowThrowingAny: true }],
    },
  },
  {
    files: ['renderer/**/*.{ts,vue}'],
    extends: [vue.configs['flat/recommended-error'], vue.configs['no-layout-rules']],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'vue/no-undef-components': 'error',
      // An optional prop is undefined, and its type says so.
      'vue/require-default-prop': 'off',
    },
  },
  mayNotImport(['electron/contract/**'], [...FRONTS, 'daemon', 'api'], noNode),
  mayNotImport(['electron/api/**'], [...FRONTS, 'daemon']),
  mayNotImport(['electron/daemon/**'], FRONTS),
  mayNotImport(['electron/bridge/**'], ['shell', 'cli', 'compat', 'daemon']),
  mayNotImport(['electron/cli/**', 'electron/compat/**'], ['shell']),
  mayNotImport(['renderer/**'], ['electron/(?!contract)[^/]+'], noNode),
);
