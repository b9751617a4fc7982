import { createHash, randomUUID } from 'node:crypto'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type Clock, type Duration, type Logger, messageOf, parseDuration } from '@keelson/contracts'
import { resourcesIn } from './choose.ts'
import type { GroupVersion } from './documents.ts'

export interface DiscoveryCacheOptions {
  /** The folder for the cache's files. */
  readonly dir: string
  /** How long the cached discovery data stays valid. Default: 10 minutes. */
  readonly ttl?: Duration
}

export interface DiskCache {
  read(): Promise<GroupVersion[] | undefined>
  write(catalog: readonly GroupVersion[]): Promise<void>
}

/**
 * Caches discovery on disk. The cache only saves time, so a file that is missing, old, damaged or unwritable is never
 * an error.
 */
export function createDiskCache(
  options: DiscoveryCacheOptions,
  server: string,
  clock: Clock,
  logger: Logger,
): DiskCache {
  const ttl = parseDuration(options.ttl ?? '10m', 'discoveryCache.ttl')
  const file = join(options.dir, `discovery-1-${createHash('sha256').update(server).digest('hex').slice(0, 16)}.json`)
  return {
    async read(): Promise<GroupVersion[] | undefined> {
      try {
        const { at, catalog } = JSON.parse(await readFile(file, 'utf8')) as { at: number; catalog: GroupVersion[] }
        const isWhole = resourcesIn(catalog).every((kind) => kind.plural && kind.shortNames && kind.subresources)
        return isWhole && Math.abs(clock.now() - at) < ttl ? catalog : undefined
      } catch {
        return undefined
      }
    },
    async write(catalog): Promise<void> {
      const partial = `${file}.${randomUUID()}`
      try {
        await mkdir(options.dir, { recursive: true, mode: 0o700 })
        await writeFile(partial, JSON.stringify({ at: clock.now(), catalog }))
        await rename(partial, file)
      } catch (error) {
        logger.debug(`Cannot write the discovery cache: ${messageOf(error)}`)
        await rm(partial, { force: true }).catch(() => {})
      }
    },
  }
}
