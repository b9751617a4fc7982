// The type checker is this file's test: the types of Kubernetes 1.30, which programs may use, fit ours in both directions.

import type * as kinds from 'keelson/kinds'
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

type Fits<Earlier extends Ours, Ours> = Earlier

export type Agreeing = [
  Fits<core.ConfigMap, kinds.ConfigMapShape>,
  Fits<kinds.ConfigMapShape, core.ConfigMap>,
  Fits<core.Endpoints, kinds.EndpointsShape>,
  Fits<kinds.EndpointsShape, core.Endpoints>,
  Fits<core.LimitRange, kinds.LimitRangeShape>,
  Fits<kinds.LimitRangeShape, core.LimitRange>,
  Fits<core.Namespace, kinds.NamespaceShape>,
  Fits<kinds.NamespaceShape, core.Namespace>,
  Fits<core.Node, kinds.NodeShape>,
  Fits<kinds.NodeShape, core.Node>,
  Fits<core.PersistentVolume, kinds.PersistentVolumeShape>,
  Fits<kinds.PersistentVolumeShape, core.PersistentVolume>,
  Fits<core.PersistentVolumeClaim, kinds.PersistentVolumeClaimShape>,
  Fits<kinds.PersistentVolumeClaimShape, core.PersistentVolumeClaim>,
  Fits<core.Pod, kinds.PodShape>,
  Fits<kinds.PodShape, core.Pod>,
  Fits<core.ResourceQuota, kinds.ResourceQuotaShape>,
  Fits<kinds.ResourceQuotaShape, core.ResourceQuota>,
  Fits<core.Secret, kinds.SecretShape>,
  Fits<kinds.SecretShape, core.Secret>,
  Fits<core.Service, kinds.ServiceShape>,
  Fits<kinds.ServiceShape, core.Service>,
  Fits<core.ServiceAccount, kinds.ServiceAccountShape>,
  Fits<kinds.ServiceAccountShape, core.ServiceAccount>,
  Fits<apps.DaemonSet, kinds.DaemonSetShape>,
  Fits<kinds.DaemonSetShape, apps.DaemonSet>,
  Fits<apps.Deployment, kinds.DeploymentShape>,
  Fits<kinds.DeploymentShape, apps.Deployment>,
  Fits<apps.ReplicaSet, kinds.ReplicaSetShape>,
  Fits<kinds.ReplicaSetShape, apps.ReplicaSet>,
  Fits<apps.StatefulSet, kinds.StatefulSetShape>,
  Fits<kinds.StatefulSetShape, apps.StatefulSet>,
  Fits<batch.CronJob, kinds.CronJobShape>,
  Fits<kinds.CronJobShape, batch.CronJob>,
  Fits<batch.Job, kinds.JobShape>,
  Fits<kinds.JobShape, batch.Job>,
  Fits<autoscaling.HorizontalPodAutoscaler, kinds.HorizontalPodAutoscalerShape>,
  Fits<kinds.HorizontalPodAutoscalerShape, autoscaling.HorizontalPodAutoscaler>,
  Fits<networking.Ingress, kinds.IngressShape>,
  Fits<kinds.IngressShape, networking.Ingress>,
  Fits<networking.IngressClass, kinds.IngressClassShape>,
  Fits<kinds.IngressClassShape, networking.IngressClass>,
  Fits<networking.NetworkPolicy, kinds.NetworkPolicyShape>,
  Fits<kinds.NetworkPolicyShape, networking.NetworkPolicy>,
  Fits<policy.PodDisruptionBudget, kinds.PodDisruptionBudgetShape>,
  Fits<kinds.PodDisruptionBudgetShape, policy.PodDisruptionBudget>,
  Fits<rbac.ClusterRole, kinds.ClusterRoleShape>,
  Fits<kinds.ClusterRoleShape, rbac.ClusterRole>,
  Fits<rbac.ClusterRoleBinding, kinds.ClusterRoleBindingShape>,
  Fits<kinds.ClusterRoleBindingShape, rbac.ClusterRoleBinding>,
  Fits<rbac.Role, kinds.RoleShape>,
  Fits<kinds.RoleShape, rbac.Role>,
  Fits<rbac.RoleBinding, kinds.RoleBindingShape>,
  Fits<kinds.RoleBindingShape, rbac.RoleBinding>,
  Fits<storage.StorageClass, kinds.StorageClassShape>,
  Fits<kinds.StorageClassShape, storage.StorageClass>,
  Fits<coordination.Lease, kinds.LeaseShape>,
  Fits<kinds.LeaseShape, coordination.Lease>,
  Fits<discovery.EndpointSlice, kinds.EndpointSliceShape>,
  Fits<kinds.EndpointSliceShape, discovery.EndpointSlice>,
  Fits<scheduling.PriorityClass, kinds.PriorityClassShape>,
  Fits<kinds.PriorityClassShape, scheduling.PriorityClass>,
  Fits<apiextensions.CustomResourceDefinition, kinds.CustomResourceDefinitionShape>,
  Fits<kinds.CustomResourceDefinitionShape, apiextensions.CustomResourceDefinition>,
]
