// Validates the reviews that are posted to a webhook. A malformed review is refused, and so is never allowed.

import { deepFreeze, isJsonObject, type Json, type JsonObject } from '@keelson/patch'
import type { Operation, UserInfo } from '@keelson/registry'
import { ReviewError } from './review-error.ts'
import type { AdmissionRequest, Body } from './types.ts'

const GROUPS = { AdmissionReview: 'admission.k8s.io', ConversionReview: 'apiextensions.k8s.io' }
const OPERATIONS: readonly unknown[] = ['CREATE', 'UPDATE', 'DELETE', 'CONNECT']

const invalidField = (what: string): ReviewError => new ReviewError(400, `The review has no valid ${what}.`)

function objectIn(value: unknown, what: string): JsonObject {
  if (!isJsonObject(value)) throw invalidField(what)
  return value
}

function textIn(value: Json | undefined, what: string, fallback?: string): string {
  const text = value ?? fallback
  if (typeof text !== 'string') throw invalidField(what)
  return text
}

export function openReview(
  review: unknown,
  kind: keyof typeof GROUPS,
): { apiVersion: string; uid: string; request: JsonObject } {
  const { apiVersion, kind: given, request: wire } = isJsonObject(review) ? review : ({} as JsonObject)
  if (given !== kind || (apiVersion !== `${GROUPS[kind]}/v1` && apiVersion !== `${GROUPS[kind]}/v1beta1`))
    throw new ReviewError(400, `This path takes a review of the kind ${kind}, in ${GROUPS[kind]}/v1.`)
  const request = objectIn(wire, 'request')
  return { apiVersion, request, uid: textIn(request.uid, 'request.uid') }
}

function bodyIn(value: Json | undefined, what: string): Body {
  const body = objectIn(value, what)
  if (body.metadata !== undefined) objectIn(body.metadata, `${what}.metadata`)
  try {
    return deepFreeze(body) as unknown as Body
  } catch {
    throw new ReviewError(400, `The review's ${what} is nested too deeply.`)
  }
}

export function readAdmission(request: JsonObject): AdmissionRequest {
  if (!OPERATIONS.includes(request.operation)) throw invalidField('request.operation')
  const operation = request.operation as Operation
  const resource = objectIn(request.resource, 'request.resource')
  const user = objectIn(request.userInfo, 'request.userInfo')
  const groups = user.groups ?? []
  if (!Array.isArray(groups)) throw invalidField('request.userInfo.groups')
  const username = textIn(user.username, 'request.userInfo.username')
  return {
    operation,
    group: textIn(resource.group, 'request.resource.group', ''),
    version: textIn(resource.version, 'request.resource.version'),
    plural: textIn(resource.resource, 'request.resource.resource'),
    kind: textIn(objectIn(request.kind, 'request.kind').kind, 'request.kind.kind'),
    subresource: textIn(request.subResource, 'request.subResource', '') || undefined,
    name: textIn(request.name, 'request.name', ''),
    namespace: textIn(request.namespace, 'request.namespace', '') || undefined,
    userInfo: { ...user, username, groups } as UserInfo,
    dryRun: request.dryRun === true,
    fieldManager: isJsonObject(request.options) ? request.options.fieldManager : undefined,
    before:
      operation === 'UPDATE' || operation === 'DELETE' ? bodyIn(request.oldObject, 'request.oldObject') : undefined,
    after: operation === 'DELETE' ? undefined : bodyIn(request.object, 'request.object'),
  }
}

export function readConversion({ desiredAPIVersion, objects }: JsonObject): { desired: string; objects: Body[] } {
  if (!Array.isArray(objects)) throw invalidField('request.objects')
  return {
    desired: textIn(desiredAPIVersion, 'request.desiredAPIVersion'),
    objects: objects.map((object) => {
      objectIn(objectIn(object, 'request.objects').metadata, 'request.objects.metadata')
      return bodyIn(object, 'request.objects')
    }),
  }
}
