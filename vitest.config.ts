import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'
import { SlowFirst } from './test-support/sequencer.ts'

const source = (path: string): string => fileURLToPath(new URL(`packages/${path}`, import.meta.url))
const CLUSTER_TESTS = '{packages/*/test,apps/*/test,scripts/test}/*.cluster.test.ts'
const CONTROL_PLANE = 'test-support/global-setup.ts'
const ON_CLUSTER = {
  testTimeout: 180_000,
  isolate: false,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 30_000, interval: 25 } },
}

export default defineConfig({
  // Tests import the sources, so failures point there. Those that start a process run the build.
  resolve: {
    alias: [
      { find: 'test-support', replacement: source('../test-support/index.ts') },
      { find: /^@keelson\/([\w-]+)$/, replacement: source('$1/src/index.ts') },
      { find: /^@keelson\/([\w-]+)\/internal$/, replacement: source('$1/src/internal.ts') },
      { find: /^keelson\/(\w+)$/, replacement: source('keelson/src/$1.ts') },
      { find: /^keelson$/, replacement: source('keelson/src/index.ts') },
    ],
  },
  test: {
    // Whatever a test forgets, it cannot reach the user's own cluster.
    env: { KUBECONFIG: '/nonexistent/kubeconfig', KUBERNETES_SERVICE_HOST: '' },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{packages,apps}/*/test/**/*.test.ts', 'scripts/**/*.test.ts'],
          exclude: [CLUSTER_TESTS],
          testTimeout: 120_000,
          isolate: false,
        },
      },
      { extends: true, test: { ...ON_CLUSTER, name: 'cluster', include: [CLUSTER_TESTS], globalSetup: CONTROL_PLANE } },
      {
        extends: true,
        test: {
          ...ON_CLUSTER,
          name: 'interop',
          include: ['apps/interop/test/*.interop.ts'],
          globalSetup: [CONTROL_PLANE, 'apps/interop/test/install.ts'],
        },
      },
    ],
    maxWorkers: 5,
    sequence: { sequencer: SlowFirst },
    // A golden file that is missing must fail, not be written.
    update: 'none',
  },
})
