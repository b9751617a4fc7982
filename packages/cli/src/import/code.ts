// Writes the TypeScript module for imported resources.

import { valueAt } from '@keelson/diff'
import { isJsonObject, type JsonObject } from '@keelson/patch'
import { compile, type JSONSchema } from 'json-schema-to-typescript'
import type { ImportedResource } from './resources.ts'

const FACADE = 'keelson'
const HEAD = '// Written by `keelson import`. Run that again instead of editing this file.'

export const isImported = (code: string): boolean => code.includes(HEAD) || code.trim() === ''

const TYPES = new Set<unknown>(['string', 'number', 'integer', 'boolean', 'array', 'object'])

/**
 * Rewrites a CRD's schema into the JSON Schema of its types. Only known keywords are copied, because the library would
 * follow a `$ref` to a file or a URL, and would take `tsType` for code.
 */
function jsonSchemaOf(schema: unknown): JSONSchema {
  if (!isJsonObject(schema)) return { tsType: 'unknown' }
  const { description, nullable } = schema
  const plain = typeIn(schema)
  return {
    ...(nullable === true ? { anyOf: [plain, { type: 'null' }] } : plain),
    ...(typeof description === 'string' && { description: description.replaceAll('*/', '*\\/') }),
  }
}

function typeIn(schema: JsonObject): JSONSchema {
  const { type, enum: values, items, properties, additionalProperties, required } = schema
  if (schema['x-kubernetes-int-or-string']) return { anyOf: [{ type: 'integer' }, { type: 'string' }] }
  if (!TYPES.has(type)) return { tsType: 'unknown' }
  if (type === 'array') return { type, items: jsonSchemaOf(items) }
  if (type !== 'object') {
    const literals = Array.isArray(values) ? values.filter((value) => typeof value !== 'object') : []
    return { type, ...(literals.length > 0 && { enum: literals }) } as JSONSchema
  }
  const members = isJsonObject(properties) ? properties : {}
  const isOpen =
    Boolean(additionalProperties ?? schema['x-kubernetes-preserve-unknown-fields']) || Object.keys(members).length === 0
  return {
    type,
    properties: Object.fromEntries(Object.entries(members).map(([key, member]) => [key, jsonSchemaOf(member)])),
    // The server fills in a member that has a default, so a manifest may leave it out.
    required: Object.keys(members).filter(
      (key) => Array.isArray(required) && required.includes(key) && valueAt(members, [key, 'default']) === undefined,
    ),
    additionalProperties: isJsonObject(additionalProperties) ? jsonSchemaOf(additionalProperties) : isOpen,
  }
}

async function codeFor({ exportedAs, names, schema }: ImportedResource): Promise<string> {
  const {
    apiVersion: _apiVersion,
    kind: _kind,
    metadata: _metadata,
    ...content
  } = (valueAt(schema, 'properties') ?? {}) as JsonObject
  const shape = jsonSchemaOf({
    ...(schema as JsonObject | undefined),
    type: 'object',
    nullable: false,
    properties: content,
  })
  const options = {
    bannerComment: '',
    style: { semi: false, singleQuote: true, printWidth: 120, bracketSpacing: true },
  }
  const types = await compile(shape, 'Shape', options)
  const members = Object.entries(names).map(([key, value]) => `  ${key}: '${value}',\n`)
  return [
    `export const ${exportedAs} = foreignResource<${exportedAs}Shape>({\n${members.join('')}})\n`,
    types.replace(/^export (interface|type) Shape\b/m, `export $1 ${exportedAs}Shape`),
  ].join('\n')
}

export async function moduleFor(resources: readonly ImportedResource[]): Promise<string> {
  return [
    `${HEAD}\n`,
    `import { foreignResource } from '${FACADE}'\n`,
    ...(await Promise.all(resources.map(codeFor))),
  ].join('\n')
}
