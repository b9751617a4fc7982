import { defineConfig } from 'tsup'

// Shared by every package that has no config of its own. `tsc` writes the types: it is four times cheaper than tsup's.
export default defineConfig({
  entry: ['src/index.ts'],
  format: 'esm',
  target: 'node24',
  removeNodeProtocol: false,
  clean: true,
  silent: true,
})
