import react from '@vitejs/plugin-react';
import type { Plugin, UserConfig } from 'vite';
import { defineConfig } from 'vitest/config';
import { EAGER_COMPILE_HINT, inlinedBrotli, WORKER_BUILD } from './scripts/worker-build.ts';

// The page may fetch any address that the user names, and nothing else from outside. CodeMirror injects its styles.
const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob:",
  'media-src blob:',
  'connect-src http: https:',
  "object-src 'none'",
  "base-uri 'none'",
].join('; ');

/** Build only: the development server needs inline scripts. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY },
      injectTo: 'head-prepend',
    },
  ],
};

/** The system's font serves for these scripts, as it does for Chinese or Arabic, and the package is lighter. */
const latinInter: Plugin = {
  name: 'latin-inter',
  enforce: 'pre',
  transform: {
    filter: { id: /fontsource-variable\/inter\/.*\.css/ },
    handler: (css) => ({ code: css.replace(/@font-face \{[^}]*inter-(cyrillic|greek)[^}]*\}/g, ''), map: null }),
  },
};

const license = { fileName: 'third-party-licenses.md' };

const app: UserConfig = {
  base: './',
  appType: 'mpa',
  plugins: [react(), contentSecurityPolicy, latinInter],
  worker: WORKER_BUILD,
  build: {
    outDir: 'dist/app',
    target: 'es2023',
    assetsInlineLimit: 0,
    license,
    rolldownOptions: { output: { postBanner: EAGER_COMPILE_HINT } },
  },
  preview: { host: '127.0.0.1' },
  test: { include: ['src/**/*.test.ts'], testTimeout: 120_000, maxWorkers: '100%' },
};

/** The command and the library, which share the engine. */
const command: UserConfig = {
  publicDir: false,
  plugins: [inlinedBrotli()],
  // Bundled for a quick start. The zstd package finds its WebAssembly beside its own files, so it stays outside.
  ssr: { noExternal: true, external: ['@bokuweb/zstd-wasm', 'apache-arrow', 'tinyglobby'] },
  build: {
    outDir: 'dist/cli',
    target: 'node20',
    ssr: true,
    minify: true,
    license,
    rolldownOptions: {
      input: ['src/cli/lakeglass.ts', 'src/library/node.ts', 'src/library/browser.ts'],
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

export default defineConfig(({ mode }) => (mode === 'cli' ? command : app));
