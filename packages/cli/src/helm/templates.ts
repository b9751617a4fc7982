// Builds the templates that Keelson owns in a chart, and rewrites each time.

import { type Client, ConfigError } from '@keelson/contracts'
import { internalsOf, type Operator, rolesOf } from '@keelson/operator'
import type { JsonObject } from '@keelson/patch'
import { crdsFor, webhookObjectsOf } from '../manifests/api.ts'
import { deploymentOf, disruptionBudgetOf, signingSecretOf, spreadingOf } from '../manifests/deployment.ts'
import {
  DASHBOARD_LABELS,
  dashboardConfigOf,
  hasMetrics,
  metricsServiceOf,
  prometheusRuleOf,
  serviceMonitorOf,
} from '../manifests/monitoring.ts'
import { grantsOf, operatorRolesOf, serviceAccountOf, userRolesOf } from '../manifests/rbac.ts'
import { labelsOf, requiredNamespaceOf, type Workload, workloadOf } from '../manifests/workload.ts'
import { warn } from '../output.ts'
import { helpersOf } from './helpers.ts'
import { Templating, when } from './template.ts'

/** A JSON string is also a valid string in a Go template. */
const quoted = (text: string): string => JSON.stringify(text)
const literal = (value: object): string =>
  `(${quoted(JSON.stringify(value))} | fromJson${Array.isArray(value) ? 'Array' : ''})`
const refuse = (condition: string, message: string): string => when(condition, `{{- fail ${quoted(message)} }}\n`)
const isOn = (value: string): string => `ne (toString ${value}) "false"`
const isOptedIn = (value: string): string => `eq (toString ${value}) "true"`

/** Returns the text of each template by its file name. A template with nothing in it is left out. */
export async function templatesOf(operator: Operator, connect: () => Promise<Client>): Promise<Map<string, string>> {
  const templating = new Templating()
  const workload = workloadOf(operator, templating.value('$.Release.Namespace'))
  const render = (...objects: JsonObject[]): string => templating.render(objects)
  const strings = (...maps: string[]): string =>
    templating.value(`include "${workload.name}.strings" (list ${maps.join(' ')}) | fromJson`)
  const labelsWith = (...maps: string[]): string => strings(...maps, literal(labelsOf(workload)))
  const crds = crdsFor(workload).map(({ metadata, ...crd }) => ({
    ...crd,
    // Deleting a CRD would delete all of its objects.
    metadata: { ...metadata, annotations: { ...metadata.annotations, 'helm.sh/resource-policy': 'keep' } },
  }))
  const account = serviceAccountOf(workload)
  const annotations = strings('(.Values.serviceAccount).annotations')
  const optional = (value: string, make: typeof serviceMonitorOf, ...defaults: string[]): string =>
    hasMetrics(workload)
      ? when(
          isOptedIn(`(.Values.${value}).enabled`),
          render(make(workload, labelsWith(...defaults, `(.Values.${value}).labels`))),
        )
      : ''

  const templates = {
    '_helpers.tpl': helpersOf(workload),
    'crds.yaml': when(isOn('(.Values.crds).install'), render(...crds)),
    'service-account.yaml': render({ ...account, metadata: { ...(account.metadata as JsonObject), annotations } }),
    'roles.yaml': await rolesTemplate(workload, templating, connect),
    'user-roles.yaml': when(isOn('(.Values.userRoles).enabled'), render(...userRolesOf(workload))),
    'webhooks.yaml': render(...webhookObjectsOf(workload)),
    'signing.yaml': workload.settings.wantsSigning ? signingTemplate(workload, templating) : '',
    'deployment.yaml': deploymentTemplate(workload, templating, {
      labels: labelsWith('.Values.podLabels'),
      // The checksum replaces the Pods when the keys change.
      annotations: strings(
        '.Values.podAnnotations',
        '(ternary dict (dict "checksum/signing" (toString (.Values.signing).keys | sha256sum)) (empty (.Values.signing).keys))',
      ),
    }),
    'disruption-budget.yaml': when(isOn('(.Values.podDisruptionBudget).enabled'), render(disruptionBudgetOf(workload))),
    'metrics.yaml': hasMetrics(workload) ? render(metricsServiceOf(workload)) : '',
    'service-monitor.yaml': optional('serviceMonitor', serviceMonitorOf),
    'alerts.yaml': optional('alerts', prometheusRuleOf),
    'dashboard.yaml': optional('dashboard', dashboardConfigOf, literal(DASHBOARD_LABELS)),
  }
  return new Map(Object.entries(templates).filter(([, text]) => text))
}

function deploymentTemplate(
  workload: Workload,
  templating: Templating,
  { labels, annotations }: { readonly labels: string; readonly annotations: string },
): string {
  const { name, settings, operator } = workload
  const value = (key: string, fallback: string): string => templating.value(`.Values.${key} | default ${fallback}`)
  const required = requiredNamespaceOf(operator)
  const checks = [
    required === undefined
      ? ''
      : refuse(
          `ne .Release.Namespace "${required}"`,
          `The option webhooks.service names the namespace ${required}. Install there.`,
        ),
    settings.isStandalone
      ? refuse(`gt (include "${name}.replicas" . | int) 1`, 'The operator is standalone. Set replicas to 1.')
      : '',
  ]
  const deployment = deploymentOf(workload, {
    image: templating.value(`include "${name}.image" .`),
    imagePullPolicy: templating.value(
      '(ternary .Values.image dict (kindIs "map" .Values.image)).pullPolicy | default "IfNotPresent"',
    ),
    replicas: templating.value(`include "${name}.replicas" . | int`),
    resources: value('resources', 'dict'),
    env: templating.value(`include "${name}.env" . | fromJsonArray`),
    envFrom: value('envFrom', 'list'),
    podLabels: labels,
    podAnnotations: annotations,
    pod: {
      imagePullSecrets: templating.value(`include "${name}.pullSecrets" . | fromJsonArray`),
      nodeSelector: templating.value(`include "${name}.strings" (list .Values.nodeSelector) | fromJson`),
      tolerations: value('tolerations', 'list'),
      affinity: value('affinity', 'dict'),
      priorityClassName: value('priorityClassName', '""'),
      topologySpreadConstraints: value('topologySpreadConstraints', literal(spreadingOf(workload))),
    },
  })
  return checks.join('') + templating.render([deployment])
}

/** The Secret outlives an uninstall, because the objects that are signed with its keys do. */
function signingTemplate(workload: Workload, templating: Templating): string {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      name: signingSecretOf(workload),
      namespace: workload.namespace,
      annotations: { 'helm.sh/resource-policy': 'keep' },
    },
    data: { keys: templating.value('join "," .Values.signing.keys | b64enc') },
  }
  const clash = refuse(
    'or .Values.signing.existingSecret (ne (.Values.signing.secretKey | default "keys") "keys")',
    'signing.keys makes a Secret, and signing.existingSecret and secretKey name another. Set only one of them.',
  )
  const tooShort = refuse(
    'regexMatch "(^|[\\\\s,])[^\\\\s,]{1,15}($|[\\\\s,])" (join "," .Values.signing.keys)',
    'Each of signing.keys needs at least 16 characters. openssl rand -base64 32 makes one.',
  )
  return when('(.Values.signing).keys', clash + tooShort + templating.render([secret]))
}

/** The roles follow the operator's own `namespaces`, unless the value `watchNamespaces` names others. */
async function rolesTemplate(
  workload: Workload,
  templating: Templating,
  connect: () => Promise<Client>,
): Promise<string> {
  const { name, namespace, operator } = workload
  const declared = templating.render(await operatorRolesOf(workload, connect))
  const watched = templating.value('$namespace')
  const settings = internalsOf(operator).settings({ namespaces: [watched] })
  const narrowed = await grantsOf({ ...workload, settings }, connect).then(
    (grants) => {
      const rolesWhere = (isWatched: boolean, roleName?: string): string =>
        templating.render(
          rolesOf(
            grants.filter((grant) => (grant.namespace === watched) === isWatched),
            { name, namespace },
            roleName,
          ),
        )
      const each = rolesWhere(true, `${name}:${namespace}:watched`)
      return `${rolesWhere(false)}{{- range $namespace := $watched }}\n${each}{{- end }}\n`
    },
    (error: unknown) => {
      if (!(error instanceof ConfigError)) throw error
      warn(`The chart will refuse the value watchNamespaces. ${error.message}`)
      const message = 'watchNamespaces needs the scope of each kind. Write the chart again, with access to a cluster.'
      return `{{- fail ${quoted(message)} }}\n`
    },
  )
  return `{{- $watched := include "${name}.namespaces" . | fromJsonArray }}\n{{- if $watched }}\n${narrowed}{{- else }}\n${declared}{{- end }}\n`
}
