// How workers are bundled, for the app and the benchmark alike.
import type { Plugin, UserConfig } from 'vite';

/** We inline brotli's WebAssembly. Its own way to find it would ship a second copy, or trip a user's bundler. */
export const inlinedBrotli = (): Plugin => ({
  name: 'inlined-brotli',
  enforce: 'pre',
  transform: {
    filter: { id: /brotli_dec_wasm\.js/ },
    handler: (code) => ({ code: code.replace(/new URL\([^)]*import\.meta\.url\)/, 'undefined'), map: null }),
  },
});

/** V8 then compiles a script as it loads, and not function by function in the middle of a first query. */
export const EAGER_COMPILE_HINT = '//# allFunctionsCalledOnLoad';

export const WORKER_BUILD: UserConfig['worker'] = {
  format: 'es',
  plugins: () => [inlinedBrotli()],
  rolldownOptions: { output: { postBanner: EAGER_COMPILE_HINT } },
};
