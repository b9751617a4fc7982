// Each installer fills a scratch folder and returns the folder in it that holds the binaries.

import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createWriteStream } from 'node:fs'
import { basename, join } from 'node:path'
import { createInterface } from 'node:readline'
import { pipeline } from 'node:stream/promises'
import type { Archive } from './envtest-archives.ts'

export type Report = (line: string) => void

export const CONDA_PACKAGES = ['kubernetes-server=1.34', 'kubernetes-client=1.34', 'etcd']
const INSTALL_TIMEOUT_MS = 15 * 60_000

export async function installFromConda(conda: string, scratch: string, report: Report): Promise<string> {
  report(`Installing ${CONDA_PACKAGES.join(', ')} from conda-forge with ${basename(conda)}. This happens once.`)
  const prefix = join(scratch, 'env')
  const flags = ['--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge']
  await run(conda, ['create', ...flags, ...CONDA_PACKAGES], report)
  return join(prefix, 'bin')
}

export async function installFromArchive(archive: Archive, scratch: string, report: Report): Promise<string> {
  report(`Downloading ${archive.url}. This happens once.`)
  const file = join(scratch, 'envtest.tar.gz')
  const sha512 = await download(archive.url, file, report)
  if (sha512 !== archive.sha512) throw new Error('the download does not match its SHA-512 checksum')
  await run('tar', ['-xzf', file, '-C', scratch], report)
  return join(scratch, 'controller-tools', 'envtest')
}

async function download(url: string, file: string, report: Report): Promise<string> {
  // Node's own `fetch` ignores HTTPS_PROXY and NO_PROXY. As in Go, a server on this machine is never reached through a proxy.
  const { EnvHttpProxyAgent, fetch } = await import('undici')
  const noProxy = ['localhost', '127.0.0.1', process.env.no_proxy || process.env.NO_PROXY || []].flat()
  const dispatcher = new EnvHttpProxyAgent({ noProxy: noProxy.includes('*') ? '*' : noProxy.join() })
  const response = await fetch(url, { dispatcher, signal: AbortSignal.timeout(INSTALL_TIMEOUT_MS) })
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`)
  const total = Number(response.headers.get('content-length'))
  const hash = createHash('sha512')

  async function* measured(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let received = 0
    let shown = 0
    for await (const chunk of chunks) {
      hash.update(chunk)
      received += chunk.length
      const percent = total > 0 ? Math.floor((received / total) * 10) * 10 : 0
      if (percent > shown) report(`  ${percent}% of ${Math.ceil(total / 2 ** 20)} MiB`)
      shown = percent
      yield chunk
    }
  }

  await pipeline(measured(response.body), createWriteStream(file))
  return hash.digest('hex')
}

async function run(program: string, args: readonly string[], report: Report): Promise<void> {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], timeout: INSTALL_TIMEOUT_MS })
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => line.trim() && report(`  ${line}`))
  }
  await once(child, 'close')
  if (child.exitCode !== 0) throw new Error(`${basename(program)} ended with ${child.exitCode ?? child.signalCode}`)
}
