// Acts on the PostgreSQL server that PGHOST, PGPORT, PGUSER and PGPASSWORD name. Each function is safe to repeat.

import { execFile } from 'node:child_process'
import { createHash, createHmac, pbkdf2Sync, randomBytes } from 'node:crypto'
import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Client, escapeIdentifier, escapeLiteral } from 'pg'

/**
 * Returns the name of an object's database and role. The spec cannot choose it, so no object can claim another's data.
 * The hash keeps names apart that PostgreSQL's 63 bytes would cut to the same text.
 */
export function databaseNameOf(namespace: string, name: string): string {
  const hash = createHash('sha256').update(`${namespace}/${name}`).digest('hex').slice(0, 20)
  return `db_${name.replaceAll(/[.-]/g, '_').slice(0, 39)}_${hash}`
}

async function connected(work: (client: Client) => Promise<unknown>): Promise<void> {
  const database = process.env.PGDATABASE ?? 'postgres'
  const client = new Client({ database, connectionTimeoutMillis: 10_000, statement_timeout: 60_000 })
  // A lost connection fails the query too. Without a listener it would also end the process.
  client.on('error', () => {})
  try {
    await client.connect()
    await work(client)
  } finally {
    await client.end()
  }
}

export function createRole(name: string): Promise<void> {
  return connected(async (client) => {
    const { rowCount } = await client.query('SELECT FROM pg_roles WHERE rolname = $1', [name])
    if (!rowCount) await client.query(`CREATE ROLE ${escapeIdentifier(name)} LOGIN`)
    // An administrator who is no superuser must be a member of the role to give it a database, and to dump that.
    await client.query(`GRANT ${escapeIdentifier(name)} TO CURRENT_USER`)
  })
}

export function createDatabase(name: string): Promise<void> {
  const quoted = escapeIdentifier(name)
  return connected(async (client) => {
    const { rowCount } = await client.query('SELECT FROM pg_database WHERE datname = $1', [name])
    if (!rowCount) await client.query(`CREATE DATABASE ${quoted} OWNER ${quoted}`)
    await client.query(`REVOKE ALL ON DATABASE ${quoted} FROM PUBLIC`)
  })
}

/** Sends a SCRAM verifier, as psql's `\password` does, so that the password cannot appear in the server's log. */
export function setPassword(name: string, password: string): Promise<void> {
  const [salt, iterations] = [randomBytes(16), 4096]
  const salted = pbkdf2Sync(password.normalize('NFKC'), salt, iterations, 32, 'sha256')
  const keyOf = (label: string): Buffer => createHmac('sha256', salted).update(label).digest()
  const storedKey = createHash('sha256').update(keyOf('Client Key')).digest('base64')
  const verifier = `SCRAM-SHA-256$${iterations}:${salt.toString('base64')}$${storedKey}:${keyOf('Server Key').toString('base64')}`
  return connected((client) => client.query(`ALTER ROLE ${escapeIdentifier(name)} PASSWORD ${escapeLiteral(verifier)}`))
}

/** Writes a dump into BACKUP_FOLDER, and returns the file's name. A file with that name is always complete. */
export async function backUp(name: string, at: Date, signal: AbortSignal): Promise<string> {
  const folder = process.env.BACKUP_FOLDER ?? 'backups'
  const file = `${name}-${at.toISOString().replaceAll(':', '')}.dump`
  const partial = join(folder, `${name}.partial`)
  await mkdir(folder, { recursive: true })
  try {
    await promisify(execFile)('pg_dump', ['--no-password', '--format=custom', '--file', partial, name], { signal })
    await rename(partial, join(folder, file))
  } finally {
    await rm(partial, { force: true })
  }
  return file
}

export function drop(name: string): Promise<void> {
  return connected(async (client) => {
    await client.query(`DROP DATABASE IF EXISTS ${escapeIdentifier(name)} WITH (FORCE)`)
    await client.query(`DROP ROLE IF EXISTS ${escapeIdentifier(name)}`)
  })
}
