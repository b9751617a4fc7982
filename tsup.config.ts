// The build of every package. tsup finds this file from the package's folder.

import { readFileSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { defineConfig, type Options } from 'tsup'

const name = basename(process.cwd())
const common: Options = {
  entry: ['src/{index,internal}.ts'],
  format: 'esm',
  target: 'node24',
  removeNodeProtocol: false,
  // The task `build` writes the JavaScript and the task `types` the declarations, so neither may remove the other's files.
  clean: ['!**/*.d.ts'],
  silent: true,
}

// Of @kubernetes/client-node we use only the module that parses a kubeconfig's entries. It is bundled, so that users do
// not have to install the rest.
const withKubeConfig: Options = {
  async onSuccess(): Promise<void> {
    const licence = readFileSync('../client/node_modules/@kubernetes/client-node/LICENSE', 'utf8')
    writeFileSync('dist/THIRD-PARTY-NOTICES', `This build includes part of @kubernetes/client-node:\n\n${licence}`)
  },
}

// These packages bundle their siblings, types included, so that their tarballs install alone.
// The siblings are their devDependencies, and the siblings' libraries their dependencies.
// For the other packages `tsc` writes the types, which is several times cheaper.
const bundle: Options = { tsconfig: '../keelson/tsconfig.bundle.json' }
const SELF_CONTAINED: Readonly<Record<string, Options>> = {
  apply: bundle,
  cache: bundle,
  client: { ...bundle, ...withKubeConfig },
  keelson: {
    ...bundle,
    ...withKubeConfig,
    entry: ['src/{index,bundled,cli,diff,kinds,kopf,patch,testing,verify-worker,zod}.ts'],
  },
}

export default defineConfig({ ...common, ...SELF_CONTAINED[name] })
