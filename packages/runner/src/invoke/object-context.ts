// Builds the part of a handler's context that describes the object. Filters are called with this part alone.

import { shorten } from '@keelson/causation'
import { messageOf, type SpecResult, type TypedResource } from '@keelson/contracts'
import { viewOf } from '@keelson/patch'
import type { AnyMemo, ObjectContext } from '@keelson/registry'
import type { Body, ServedKind } from '../model/served-kind.ts'

/** Parses the body's spec. It never throws, although a schema's refinement is user code. With no schema, nothing is parsed. */
export function parseSpec(schema: TypedResource | undefined, body: Body): SpecResult | Promise<SpecResult> {
  const failed = (error: unknown): SpecResult => ({ problem: shorten(messageOf(error)) })
  try {
    const result = schema?.parseSpec(body.spec) ?? { spec: undefined }
    return result instanceof Promise ? result.catch(failed) : result
  } catch (error) {
    return failed(error)
  }
}

/** A spec that was not parsed, or does not fit its schema, is passed on as the server sent it. */
export function objectContext(
  { resource }: Pick<ServedKind, 'resource'>,
  body: Body,
  parsed: SpecResult | undefined,
  memo: AnyMemo,
): ObjectContext {
  const { metadata, spec: raw, status, labels, annotations, name, namespace, uid } = viewOf(body)
  const spec = ((parsed && parsed.problem === undefined ? parsed.spec : undefined) ?? raw) as ObjectContext['spec']
  const specProblem = parsed?.problem
  return { body, metadata, spec, specProblem, status, labels, annotations, name, namespace, uid, resource, memo }
}
