import { defineConfig } from 'vite';

// One script and one style sheet, which page.ts writes into the page.
export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: '../../../dist/web',
    emptyOutDir: false,
    license: { fileName: 'LICENSES.md' },
    lib: { entry: 'main.tsx', name: 'dashboard', formats: ['iife'], fileName: () => 'page.js', cssFileName: 'page' },
    rolldownOptions: { output: { comments: { legal: true } } },
  },
});
