import { copyFileSync } from 'node:fs'
import { defineConfig } from 'tsup'

// The facade bundles its siblings, so that its tarball installs alone. Their libraries are its dependencies.
const shared = { format: 'esm', target: 'node24', removeNodeProtocol: false, silent: true } as const
const entry = ['src/index.ts', 'src/diff.ts', 'src/patch.ts']

export default defineConfig([
  {
    ...shared,
    entry: [...entry, 'src/cli.ts'],
    clean: true,
    noExternal: [/^@keelson\//],
    onSuccess: async () => copyFileSync('../client/dist/THIRD-PARTY-NOTICES', 'dist/THIRD-PARTY-NOTICES'),
  },
  { ...shared, entry, dts: { only: true }, tsconfig: 'tsconfig.bundle.json' },
])
