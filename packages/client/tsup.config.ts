import { readFileSync, writeFileSync } from 'node:fs'
import { defineConfig } from 'tsup'

// Importing KubeConfig from @kubernetes/client-node loads its whole generated API: about 1 s and 50 MB.
// We use it to read kubeconfigs and never to connect, so it is bundled without the modules that connect.
const UNUSED = /^(\.\/gen\/index\.js|undici|openid-client|socks|socks-proxy-agent|hpagent|jsonpath-plus|rfc4648)$/

export default defineConfig({
  entry: ['src/index.ts'],
  format: 'esm',
  target: 'node24',
  removeNodeProtocol: false,
  clean: true,
  silent: true,
  esbuildPlugins: [
    {
      name: 'kubeconfig-only',
      setup(build): void {
        build.onResolve({ filter: UNUSED }, ({ importer }) =>
          importer.includes('client-node') ? { path: 'unused', namespace: 'unused' } : undefined,
        )
        build.onLoad({ filter: /^/, namespace: 'unused' }, () => ({ contents: 'module.exports = {}' }))
      },
    },
  ],
  async onSuccess(): Promise<void> {
    const licence = readFileSync('node_modules/@kubernetes/client-node/LICENSE', 'utf8')
    writeFileSync('dist/THIRD-PARTY-NOTICES', `This build includes part of @kubernetes/client-node:\n\n${licence}`)
  },
})
