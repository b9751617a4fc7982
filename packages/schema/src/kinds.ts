// The common built-in kinds. Their types are generated from the Kubernetes OpenAPI document, so they describe the JSON
// that the API server sends.

import type * as apiextensions from 'kubernetes-types/apiextensions/v1.d.ts'
import type * as apps from 'kubernetes-types/apps/v1.d.ts'
import type * as autoscaling from 'kubernetes-types/autoscaling/v2.d.ts'
import type * as batch from 'kubernetes-types/batch/v1.d.ts'
import type * as coordination from 'kubernetes-types/coordination/v1.d.ts'
import type * as core from 'kubernetes-types/core/v1.d.ts'
import type * as discovery from 'kubernetes-types/discovery/v1.d.ts'
import type * as networking from 'kubernetes-types/networking/v1.d.ts'
import type * as policy from 'kubernetes-types/policy/v1.d.ts'
import type * as rbac from 'kubernetes-types/rbac/v1.d.ts'
import type * as scheduling from 'kubernetes-types/scheduling/v1.d.ts'
import type * as storage from 'kubernetes-types/storage/v1.d.ts'
import { type KnownResource, knownResource } from './define.ts'

function builtIn<Shape>(
  apiVersion: string,
  kind: string,
  plural: string,
  scope: 'Namespaced' | 'Cluster' = 'Namespaced',
): KnownResource<Shape> {
  const [version = '', group = ''] = apiVersion.split('/').toReversed()
  return knownResource({ group, version, kind, plural, scope })
}

export const ConfigMap = builtIn<core.ConfigMap>('v1', 'ConfigMap', 'configmaps')
export const Endpoints = builtIn<core.Endpoints>('v1', 'Endpoints', 'endpoints')
export const LimitRange = builtIn<core.LimitRange>('v1', 'LimitRange', 'limitranges')
export const Namespace = builtIn<core.Namespace>('v1', 'Namespace', 'namespaces', 'Cluster')
export const Node = builtIn<core.Node>('v1', 'Node', 'nodes', 'Cluster')
export const PersistentVolume = builtIn<core.PersistentVolume>('v1', 'PersistentVolume', 'persistentvolumes', 'Cluster')
export const PersistentVolumeClaim = builtIn<core.PersistentVolumeClaim>(
  'v1',
  'PersistentVolumeClaim',
  'persistentvolumeclaims',
)
export const Pod = builtIn<core.Pod>('v1', 'Pod', 'pods')
export const ResourceQuota = builtIn<core.ResourceQuota>('v1', 'ResourceQuota', 'resourcequotas')
export const Secret = builtIn<core.Secret>('v1', 'Secret', 'secrets')
export const Service = builtIn<core.Service>('v1', 'Service', 'services')
export const ServiceAccount = builtIn<core.ServiceAccount>('v1', 'ServiceAccount', 'serviceaccounts')

export const DaemonSet = builtIn<apps.DaemonSet>('apps/v1', 'DaemonSet', 'daemonsets')
export const Deployment = builtIn<apps.Deployment>('apps/v1', 'Deployment', 'deployments')
export const ReplicaSet = builtIn<apps.ReplicaSet>('apps/v1', 'ReplicaSet', 'replicasets')
export const StatefulSet = builtIn<apps.StatefulSet>('apps/v1', 'StatefulSet', 'statefulsets')

export const CronJob = builtIn<batch.CronJob>('batch/v1', 'CronJob', 'cronjobs')
export const Job = builtIn<batch.Job>('batch/v1', 'Job', 'jobs')

export const HorizontalPodAutoscaler = builtIn<autoscaling.HorizontalPodAutoscaler>(
  'autoscaling/v2',
  'HorizontalPodAutoscaler',
  'horizontalpodautoscalers',
)

export const Ingress = builtIn<networking.Ingress>('networking.k8s.io/v1', 'Ingress', 'ingresses')
export const IngressClass = builtIn<networking.IngressClass>(
  'networking.k8s.io/v1',
  'IngressClass',
  'ingressclasses',
  'Cluster',
)
export const NetworkPolicy = builtIn<networking.NetworkPolicy>(
  'networking.k8s.io/v1',
  'NetworkPolicy',
  'networkpolicies',
)

export const PodDisruptionBudget = builtIn<policy.PodDisruptionBudget>(
  'policy/v1',
  'PodDisruptionBudget',
  'poddisruptionbudgets',
)

export const ClusterRole = builtIn<rbac.ClusterRole>(
  'rbac.authorization.k8s.io/v1',
  'ClusterRole',
  'clusterroles',
  'Cluster',
)
export const ClusterRoleBinding = builtIn<rbac.ClusterRoleBinding>(
  'rbac.authorization.k8s.io/v1',
  'ClusterRoleBinding',
  'clusterrolebindings',
  'Cluster',
)
export const Role = builtIn<rbac.Role>('rbac.authorization.k8s.io/v1', 'Role', 'roles')
export const RoleBinding = builtIn<rbac.RoleBinding>('rbac.authorization.k8s.io/v1', 'RoleBinding', 'rolebindings')

export const StorageClass = builtIn<storage.StorageClass>(
  'storage.k8s.io/v1',
  'StorageClass',
  'storageclasses',
  'Cluster',
)

export const Lease = builtIn<coordination.Lease>('coordination.k8s.io/v1', 'Lease', 'leases')

export const EndpointSlice = builtIn<discovery.EndpointSlice>('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices')

export const PriorityClass = builtIn<scheduling.PriorityClass>(
  'scheduling.k8s.io/v1',
  'PriorityClass',
  'priorityclasses',
  'Cluster',
)

export const CustomResourceDefinition = builtIn<apiextensions.CustomResourceDefinition>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
  'Cluster',
)
