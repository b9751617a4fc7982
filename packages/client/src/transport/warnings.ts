import type { Logger } from '@keelson/contracts'

const MAX_REMEMBERED = 1000

/** Extracts the texts from `Warning: 299 - "text"` headers. */
export function warningsIn(header: string | string[] | undefined): string[] {
  const matches = [header ?? []].flat().flatMap((line) => [...line.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)])
  return matches.map(([, text = '']) => Buffer.from(text.replaceAll(/\\(.)/g, '$1'), 'latin1').toString())
}

export function warnOnce(logger: Logger): (header: string | string[]) => void {
  const seen = new Set<string>()
  return (header) => {
    for (const warning of warningsIn(header)) {
      if (seen.has(warning)) continue
      if (seen.size >= MAX_REMEMBERED) seen.clear()
      seen.add(warning)
      logger.warn(`The API server warns: ${warning}`)
    }
  }
}
