// Reads and writes one kubeconfig file, by the rules of kubectl's YAML library.

import { open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises'
import { setTimeout } from 'node:timers/promises'
import { ConfigError, messageOf } from '@keelson/contracts'
import { isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import { CORE_SCHEMA, dump, loadAll, mergeTag, YAMLException } from 'js-yaml'
import { readText } from './access.ts'

const SCHEMA = CORE_SCHEMA.withTags(mergeTag)

/** As kubectl does, reads only the first document, and uses the last value of a repeated key. */
export function parseYaml(text: string): unknown {
  // What follows the first document need not be valid.
  const start = Math.max(0, text.search(/^(?!---|[#%]|\s*$|\s*#)/m))
  const length = text.slice(start).search(/^(---|\.\.\.)(\s|$)/m)
  return loadAll(length < 0 ? text : text.slice(0, start + length), { json: true, schema: SCHEMA })[0]
}

export async function readKubeconfig(path: string): Promise<JsonObject> {
  const text = await readText(path, 'the kubeconfig')
  try {
    const document = parseYaml(text) ?? {}
    if (isJsonObject(document)) return document
    throw new Error('it is not a YAML mapping')
  } catch (error) {
    // A YAML error's own message quotes the lines around the fault, which may hold a token.
    const problem =
      error instanceof YAMLException ? `it is not YAML near line ${(error.mark?.line ?? 0) + 1}` : messageOf(error)
    throw new ConfigError(
      `Cannot use the kubeconfig ${path}: ${problem}. Mend it, or point KUBECONFIG at another file.`,
    )
  }
}

export type Section = 'cluster' | 'context' | 'user'

/** Lists the entries of a section, such as `clusters`, each as its name and its content. */
export function entriesIn(document: JsonObject, section: Section): [name: string, content: JsonObject][] {
  const entries = document[`${section}s`]
  return (Array.isArray(entries) ? entries : []).filter(isJsonObject).map((entry) => {
    const content = entry[section]
    return [textOf(entry.name), isJsonObject(content) ? content : {}]
  })
}

/** YAML reads a name such as 123 as a number. */
export function textOf(value: Json | undefined): string {
  return typeof value === 'object' || value === undefined ? '' : String(value)
}

/** kubectl reads YAML 1.1, which has more spellings of true. */
export function isTrue(value: Json | undefined): boolean {
  return /^(y|yes|on|true)$/i.test(textOf(value))
}

const LOCK_TRIES = 20

/** Rewrites the file under the lock that kubectl takes. As with kubectl, comments are lost. */
export async function editKubeconfig(path: string, edit: (document: JsonObject) => void): Promise<void> {
  const lock = `${path}.lock`
  for (let tries = 1; ; tries++) {
    try {
      await (await open(lock, 'wx')).close()
      break
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST' || tries === LOCK_TRIES) throw error
      await setTimeout(50)
    }
  }
  try {
    const [document, target] = [await readKubeconfig(path), await realpath(path)]
    edit(document)
    // The file is replaced in one step, so that a crash cannot leave half of it.
    const next = `${target}.${process.pid}.new`
    await writeFile(next, dump(document, { lineWidth: -1 }), { mode: (await stat(target)).mode })
    await rename(next, target)
  } finally {
    await rm(lock, { force: true })
  }
}
