// This module is loaded before the operator. It makes Node import Keelson from source, and inserts a deliberate bug
// from plants.ts as the source is loaded.

import { registerHooks } from 'node:module'
import { type Plant, PLANTS } from './plants.ts'

const [file, find, replacement] = PLANTS[process.env.PLANT ?? ''] as Plant
const sourceOf = (path: string): string => new URL(`../../../../packages/${path}`, import.meta.url).href

registerHooks({
  resolve(specifier, context, next) {
    const [, name, entry = 'index'] = /^(?:@keelson\/|(?=keelson$))([\w-]+)(?:\/(internal))?$/.exec(specifier) ?? []
    return next(name ? sourceOf(`${name}/src/${entry}.ts`) : specifier, context)
  },
  load(url, context, next) {
    const loaded = next(url, context)
    if (url !== sourceOf(file)) return loaded
    return {
      ...loaded,
      source: Buffer.from(loaded.source as Uint8Array)
        .toString()
        .replace(find, replacement),
    }
  },
})
