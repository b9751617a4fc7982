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

/** The zod schema of Kubernetes' `Affinity`, to embed in a spec or a status. */
export const Affinity = embedded<types.Affinity>('Affinity')
/** The zod schema of Kubernetes' `Container`, to embed in a spec or a status. */
export const Container = embedded<types.Container>('Container')
/** The zod schema of Kubernetes' `EnvFromSource`, to embed in a spec or a status. */
export const EnvFromSource = embedded<types.EnvFromSource>('EnvFromSource')
/** The zod schema of Kubernetes' `EnvVar`, to embed in a spec or a status. */
export const EnvVar = embedded<types.EnvVar>('EnvVar')
/** The zod schema of Kubernetes' `LabelSelector`, to embed in a spec or a status. */
export const LabelSelector = embedded<types.LabelSelector>('LabelSelector')
/** The zod schema of Kubernetes' `LocalObjectReference`, to embed in a spec or a status. */
export const LocalObjectReference = embedded<types.LocalObjectReference>('LocalObjectReference')
/** The zod schema of Kubernetes' `PersistentVolumeClaimSpec`, to embed in a spec or a status. */
export const PersistentVolumeClaimSpec = embedded<types.PersistentVolumeClaimSpec>('PersistentVolumeClaimSpec')
/** The zod schema of Kubernetes' `PodSecurityContext`, to embed in a spec or a status. */
export const PodSecurityContext = embedded<types.PodSecurityContext>('PodSecurityContext')
/** The zod schema of Kubernetes' `PodSpec`, to embed in a spec or a status. */
export const PodSpec = embedded<types.PodSpec>('PodSpec')
/** The zod schema of Kubernetes' `PodTemplateSpec`, to embed in a spec or a status. */
export const PodTemplateSpec = embedded<types.PodTemplateSpec>('PodTemplateSpec')
/** The zod schema of Kubernetes' `Probe`, to embed in a spec or a status. */
export const Probe = embedded<types.Probe>('Probe')
/** The zod schema of Kubernetes' `ResourceRequirements`, to embed in a spec or a status. */
export const ResourceRequirements = embedded<types.ResourceRequirements>('ResourceRequirements')
/** The zod schema of Kubernetes' `SecretKeySelector`, to embed in a spec or a status. */
export const SecretKeySelector = embedded<types.SecretKeySelector>('SecretKeySelector')
/** The zod schema of Kubernetes' `SecurityContext`, to embed in a spec or a status. */
export const SecurityContext = embedded<types.SecurityContext>('SecurityContext')
/** The zod schema of Kubernetes' `ServicePort`, to embed in a spec or a status. */
export const ServicePort = embedded<types.ServicePort>('ServicePort')
/** The zod schema of Kubernetes' `Toleration`, to embed in a spec or a status. */
export const Toleration = embedded<types.Toleration>('Toleration')
/** The zod schema of Kubernetes' `TopologySpreadConstraint`, to embed in a spec or a status. */
export const TopologySpreadConstraint = embedded<types.TopologySpreadConstraint>('TopologySpreadConstraint')
/** The zod schema of Kubernetes' `Volume`, to embed in a spec or a status. */
export const Volume = embedded<types.Volume>('Volume')
/** The zod schema of Kubernetes' `VolumeMount`, to embed in a spec or a status. */
export const VolumeMount = embedded<types.VolumeMount>('VolumeMount')
