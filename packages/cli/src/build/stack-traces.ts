// Maps a bundle's stack traces back to the operator's own sources. A frame in a dependency keeps its place in the
// bundle, where the code is readable. The flag --enable-source-maps would give such a frame the nearest mapped place.

import { readFileSync } from 'node:fs'
import { SourceMap, type SourceMapPayload } from 'node:module'
import { fileURLToPath } from 'node:url'

export function mapStackTraces(bundle: string): void {
  const format = Error.prepareStackTrace?.bind(Error)
  if (process.sourceMapsEnabled || !format) return
  let map: SourceMap | undefined

  function originOf(line: number, column: number): string | undefined {
    map ??= new SourceMap(JSON.parse(readFileSync(new URL(`${bundle}.map`), 'utf8')) as SourceMapPayload)
    const entry = map.findEntry(line - 1, column - 1)
    if (!('originalSource' in entry) || entry.generatedLine !== line - 1) return undefined
    return `${fileURLToPath(new URL(entry.originalSource, bundle))}:${entry.originalLine + 1}:${entry.originalColumn + 1}`
  }

  Error.prepareStackTrace = (error, frames): string => {
    const stack = format(error, frames) as string
    try {
      return stack.replaceAll(/(file:\S+):(\d+):(\d+)/g, (place, file, line, column) =>
        file === bundle ? (originOf(Number(line), Number(column)) ?? place) : place,
      )
    } catch {
      // The map is missing from the image.
      return stack
    }
  }
}
