// Finds or installs PostgreSQL, and runs it on loopback in a temporary folder.

import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, chownSync, existsSync, globSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { Client } from 'pg'
import { vi } from 'vitest'

const run = promisify(execFile)
const PATH = process.env.PATH.split(delimiter)
const holding = (folders, ...programs) =>
  folders.find((folder) => programs.every((program) => existsSync(join(folder, program))))
const installed = holding(
  [...PATH, ...globSync('/usr/lib/postgresql/*/bin')],
  'initdb',
  'postgres',
  'pg_dump',
  'pg_restore',
)
const conda = ['micromamba', 'mamba', 'conda'].find((program) => holding(PATH, program))
/** PostgreSQL refuses to run as root, so there it runs as nobody. */
const USER = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {}

export const unavailable =
  installed || conda ? undefined : 'Install PostgreSQL, or put micromamba, mamba or conda on PATH to have it installed.'

async function install(prefix) {
  if (unavailable) throw new Error(unavailable)
  await run(conda, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'postgresql',
  ])
  return join(prefix, 'bin')
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-postgres-'))
  chmodSync(folder, 0o755)
  const bin = installed ?? (await install(join(folder, 'programs')))
  const [data, passwordFile, port] = [join(folder, 'data'), join(folder, 'password'), await freePort()]
  mkdirSync(data)
  if (USER.uid) chownSync(data, USER.uid, USER.gid)
  writeFileSync(passwordFile, 'superuser', { mode: 0o644 })
  const options = { ...USER, cwd: folder, env: { LC_ALL: 'C' } }
  const flags = [
    '--username=postgres',
    '--auth=scram-sha-256',
    `--pwfile=${passwordFile}`,
    '--encoding=UTF8',
    '--no-sync',
  ]
  await run(join(bin, 'initdb'), [...flags, data], options)
  const settings = ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F', '--log_statement=all']
  const child = spawn(join(bin, 'postgres'), settings, { ...options, stdio: ['ignore', 'ignore', 'pipe'] })
  const ended = once(child, 'close')
  const server = {
    bin,
    log: '',
    /** The operator logs in as an administrator who is no superuser, as on a managed service. */
    env: { PGHOST: '127.0.0.1', PGPORT: String(port), PGUSER: 'keeper', PGPASSWORD: 'keeper', PGDATABASE: 'postgres' },
    async query(text, login = { user: 'postgres', password: 'superuser', database: 'postgres' }) {
      const client = new Client({ host: '127.0.0.1', port, ...login })
      try {
        await client.connect()
        return (await client.query(text)).rows
      } finally {
        await client.end()
      }
    },
    async stop() {
      child.kill('SIGQUIT')
      await ended
      rmSync(folder, { recursive: true })
    },
  }
  child.stderr.on('data', (chunk) => (server.log += chunk))
  await vi.waitFor(() => server.query('SELECT 1'), 30_000)
  await server.query("CREATE ROLE keeper LOGIN CREATEDB CREATEROLE PASSWORD 'keeper'")
  return server
}
