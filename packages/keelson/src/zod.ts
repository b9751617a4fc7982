// Kubernetes' own types as zod schemas, to embed in a spec or a status. The API server validates their content.

import { type Embeddable, embeddedSchemaOf, withTextQuantities } from '@keelson/schema'
import type * as types from '@keelson/schema/internal'
import { z } from 'zod'

function embedded<Value>(name: Embeddable): z.ZodType<Value, Value> {
  // The mark keeps the conversion off the list of what only the operator checks.
  const convert = Object.assign(<Given>(value: Given): Given => withTextQuantities(name, value), {
    checksNothing: true,
  })
  return z.looseObject({}).overwrite(convert).meta(embeddedSchemaOf(name)) as unknown as z.ZodType<Value, Value>
}

export const Affinity = embedded<types.Affinity>('Affinity')
export const Container = embedded<types.Container>('Container')
export const EnvFromSource = embedded<types.EnvFromSource>('EnvFromSource')
export const EnvVar = embedded<types.EnvVar>('EnvVar')
export const LabelSelector = embedded<types.LabelSelector>('LabelSelector')
export const LocalObjectReference = embedded<types.LocalObjectReference>('LocalObjectReference')
export const PersistentVolumeClaimSpec = embedded<types.PersistentVolumeClaimSpec>('PersistentVolumeClaimSpec')
export const PodSecurityContext = embedded<types.PodSecurityContext>('PodSecurityContext')
export const PodSpec = embedded<types.PodSpec>('PodSpec')
export const PodTemplateSpec = embedded<types.PodTemplateSpec>('PodTemplateSpec')
export const Probe = embedded<types.Probe>('Probe')
export const ResourceRequirements = embedded<types.ResourceRequirements>('ResourceRequirements')
export const SecretKeySelector = embedded<types.SecretKeySelector>('SecretKeySelector')
export const SecurityContext = embedded<types.SecurityContext>('SecurityContext')
export const ServicePort = embedded<types.ServicePort>('ServicePort')
export const Toleration = embedded<types.Toleration>('Toleration')
export const TopologySpreadConstraint = embedded<types.TopologySpreadConstraint>('TopologySpreadConstraint')
export const Volume = embedded<types.Volume>('Volume')
export const VolumeMount = embedded<types.VolumeMount>('VolumeMount')
