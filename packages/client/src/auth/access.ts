import { readFile } from 'node:fs/promises'
import { ConfigError, type Login } from '@keelson/contracts'

/** The address of the API server, and the settings for connecting to it. */
export interface Endpoint {
  readonly server: string
  readonly namespace: string
  /** Where these settings came from, for error messages: "context 'x' in ~/.kube/config". */
  readonly source: string
  /** The credentials are those of the Pod that this process runs in. */
  readonly isInCluster?: boolean
  readonly isUncompressed?: boolean
  readonly insecure?: boolean
  readonly serverName?: string
  readonly proxy?: string
  /** The impersonation headers to send with every request. */
  readonly headers?: Readonly<Record<string, string | string[]>>
}

export interface Credentials extends Omit<Login, 'server'> {
  /** Credentials for basic authentication, as `user:password`. */
  readonly basic?: string
}

export interface LoadContext {
  readonly signal: AbortSignal
  readonly rejected: Credentials | undefined
  readonly now: number
}

export type LoadCredentials = (context: LoadContext) => Promise<Credentials>

/** An API server's endpoint, with the functions that load its CA and our credentials for it. */
export interface Access {
  readonly endpoint: Endpoint
  readonly loadCa: () => Promise<string | undefined>
  readonly load: LoadCredentials
}

/** How long credentials from files are used before the files are read again. client-go does the same for tokens. */
export const REREAD_MS = 60_000

export async function readText(path: string, what: string): Promise<string> {
  try {
    const bytes = await readFile(path)
    // kubectl reads UTF-16 with a byte order mark, which PowerShell's `>` writes. The decoder drops the mark.
    return new TextDecoder({ fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]).decode(bytes)
  } catch (error) {
    const { code = 'unreadable' } = error as NodeJS.ErrnoException
    const problem = { ENOENT: 'it does not exist', EACCES: 'permission denied', EISDIR: 'it is a folder' }[code] ?? code
    throw new ConfigError(`Cannot read ${what} ${path}: ${problem}. Check the path and its permissions.`)
  }
}

/** Reads PEM text that a kubeconfig gives either inline as base64 (`data`) or as a file (`path`). */
export async function readPem(
  data: string | undefined,
  path: string | undefined,
  what: string,
): Promise<string | undefined> {
  if (data) return Buffer.from(data, 'base64').toString()
  return path ? readText(path, what) : undefined
}
