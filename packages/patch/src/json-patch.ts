import library from 'fast-json-patch'
import { decodeKey, decodeValue, encodeKey, encodeValue } from './encoding.ts'
import { isJsonObject, type Json, jsonEqual, memberOf, toJson } from './json.ts'

/** One operation of a JSON Patch (RFC 6902). */
export type JsonPatchOperation =
  | { readonly op: 'add' | 'replace' | 'test'; readonly path: string; readonly value: unknown }
  | { readonly op: 'remove'; readonly path: string }
  | { readonly op: 'move' | 'copy'; readonly path: string; readonly from: string }

/**
 * Applies an RFC 6902 JSON patch atomically: either all operations apply, or the function throws. The result is a deep
 * copy. An error names the operation that failed, but never quotes a value, because values may be secret.
 *
 * @example
 * applyJsonPatch({ a: [1] }, [{ op: 'add', path: '/a/-', value: 2 }]) // { a: [1, 2] }
 */
export function applyJsonPatch(doc: unknown, operations: readonly JsonPatchOperation[]): Json {
  if (!Array.isArray(operations as unknown)) throw new TypeError('A JSON patch must be an array of operations.')
  let result = encodeValue(toJson(doc))
  for (const [index, operation] of operations.entries()) {
    try {
      result = applyOperation(result, operation)
    } catch (error) {
      const { message } = error as Error
      throw new Error(`The JSON patch fails at operation ${index}: ${message}`, { cause: error })
    }
  }
  return toJson(decodeValue(result))
}

/**
 * Returns an RFC 6902 JSON patch that turns `from` into `to`. Arrays are compared by index.
 *
 * @example
 * createJsonPatch({ 'a/b': 1 }, { 'a/b': 2 }) // [{ op: 'replace', path: '/a~1b', value: 2 }]
 */
export function createJsonPatch(from: unknown, to: unknown): JsonPatchOperation[] {
  // The library needs two containers of the same type at the root, so both values are wrapped in an array.
  const operations = library.compare([encodeValue(toJson(from))], [encodeValue(toJson(to))])
  return operations.map((operation) => {
    const path = operation.path.slice('/0'.length).split('/').map(decodeKey).join('/')
    if (!('value' in operation)) return { op: 'remove', path }
    return { op: operation.op === 'add' ? 'add' : 'replace', path, value: decodeValue(operation.value as Json) }
  })
}

function applyOperation(doc: Json, operation: JsonPatchOperation): Json {
  if (!isJsonObject(operation as unknown)) throw new Error('it is not an object.')
  const path = checkPointer(operation.path, 'path')
  switch (operation.op) {
    case 'add':
      return add(doc, path, valueOf(operation))
    case 'remove':
      return remove(doc, path)
    case 'replace':
      read(doc, path)
      return edit(doc, 'replace', path, valueOf(operation))
    case 'copy':
      return add(doc, path, toJson(read(doc, checkPointer(operation.from, 'from'))))
    case 'move': {
      const from = checkPointer(operation.from, 'from')
      if (path.startsWith(`${from}/`)) throw new Error(`'${from}' cannot be moved into itself.`)
      const value = read(doc, from)
      return add(remove(doc, from), path, value)
    }
    case 'test':
      if (!jsonEqual(read(doc, path), valueOf(operation))) throw new Error(`'${path}' does not hold the tested value.`)
      return doc
    default:
      throw new Error("'op' must be add, remove, replace, move, copy or test.")
  }
}

function add(doc: Json, path: string, value: Json): Json {
  if (path !== '') {
    const cut = path.lastIndexOf('/')
    const parent = read(doc, path.slice(0, cut))
    const key = path.slice(cut + 1)
    const fits = Array.isArray(parent) ? key === '-' || indexOf(key) <= parent.length : isJsonObject(parent)
    if (!fits) throw new Error(`'${path}' is neither a member of an object nor a position in an array.`)
  }
  return edit(doc, 'add', path, value)
}

function remove(doc: Json, path: string): Json {
  read(doc, path)
  return edit(doc, 'remove', path, null)
}

function edit(doc: Json, op: 'add' | 'remove' | 'replace', path: string, value: Json): Json {
  return library.applyOperation(doc, { op, path: path.split('/').map(encodeKey).join('/'), value }).newDocument
}

/**
 * Reads the value at a JSON pointer. The library is too lenient: it accepts the index `01`, and descends into strings.
 */
function read(doc: Json, pointer: string): Json {
  let value = doc
  for (const token of pointer.split('/').slice(1)) {
    const key = encodeKey(library.unescapePathComponent(token))
    const next = Array.isArray(value) ? value[indexOf(key)] : isJsonObject(value) ? memberOf(value, key) : undefined
    if (next === undefined) throw new Error(`'${pointer}' does not exist.`)
    value = next
  }
  return value
}

function indexOf(token: string): number {
  return /^(0|[1-9]\d*)$/.test(token) ? Number(token) : NaN
}

function checkPointer(pointer: unknown, member: string): string {
  if (typeof pointer === 'string' && /^(\/|$)/.test(pointer) && !/~(?![01])/.test(pointer)) return pointer
  throw new Error(`'${member}' must be a JSON pointer such as '/spec/size', with ~0 for '~' and ~1 for '/' in a key.`)
}

function valueOf({ value }: { readonly value: unknown }): Json {
  if (value === undefined) throw new Error("'value' is missing.")
  return encodeValue(toJson(value))
}
