// Builds the metrics Service, and the objects for the Prometheus Operator and Grafana. No I/O.

import type { Json, JsonObject } from '@keelson/patch'
import { ALERTS } from './alerts.ts'
import { dashboardOf } from './dashboard.ts'
import { monitoringPortOf } from './deployment.ts'
import { labelsOf, suffixed, type Workload } from './workload.ts'

const MONITORING = 'monitoring.coreos.com/v1'

const serviceNameOf = ({ name }: Workload): string => suffixed(name, 'metrics')
const serviceLabelsOf = (workload: Workload): JsonObject => ({
  ...labelsOf(workload),
  'app.kubernetes.io/component': 'metrics',
})

export const hasMetrics = ({ settings }: Workload): boolean => settings.monitoring.metrics !== false

/** Limits each selector of a query to this operator. A ServiceMonitor sets `job` to the name of the Service. */
function scoped(workload: Workload, query: string): string {
  const own = `job="${serviceNameOf(workload)}", namespace="${workload.namespace}"`
  return query.replaceAll(/\{(\})?/g, (_, isEmpty) => (isEmpty ? `{${own}}` : `{${own}, `))
}

export function metricsServiceOf(workload: Workload): JsonObject {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: serviceNameOf(workload), namespace: workload.namespace, labels: serviceLabelsOf(workload) },
    spec: {
      selector: labelsOf(workload),
      ports: [{ name: 'metrics', port: monitoringPortOf(workload), targetPort: 'monitoring' }],
    },
  }
}

export function serviceMonitorOf(workload: Workload, labels: Json = labelsOf(workload)): JsonObject {
  return {
    apiVersion: MONITORING,
    kind: 'ServiceMonitor',
    metadata: { name: workload.name, namespace: workload.namespace, labels },
    spec: { selector: { matchLabels: serviceLabelsOf(workload) }, endpoints: [{ port: 'metrics', path: '/metrics' }] },
  }
}

export function prometheusRuleOf(workload: Workload, labels: Json = labelsOf(workload)): JsonObject {
  const { name, namespace, operator } = workload
  const rules = ALERTS.map(({ severity, description, ...alert }) => ({
    ...alert,
    expr: scoped(workload, alert.expr),
    // Most expressions sum over the replicas, which drops the labels that say whose alert it is.
    labels: { severity, operator: operator.name, namespace },
    annotations: { summary: `${operator.name}: ${description}` },
  }))
  return {
    apiVersion: MONITORING,
    kind: 'PrometheusRule',
    metadata: { name, namespace, labels },
    spec: { groups: [{ name: operator.name, rules }] },
  }
}

/** The sidecar of Grafana's Helm chart loads dashboards from ConfigMaps with this label. */
export const DASHBOARD_LABELS = { grafana_dashboard: '1' }

export function dashboardConfigOf(
  workload: Workload,
  labels: Json = { ...labelsOf(workload), ...DASHBOARD_LABELS },
): JsonObject {
  const { name, namespace, operator, endpoint } = workload
  const dashboard = dashboardOf(`${operator.name} in ${namespace}`, endpoint !== undefined, (query) =>
    scoped(workload, query),
  )
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `${name}-dashboard`, namespace, labels },
    data: { [`${name}.json`]: `${JSON.stringify(dashboard, undefined, 2)}\n` },
  }
}
