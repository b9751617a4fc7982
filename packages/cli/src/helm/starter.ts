// The files that a new chart begins with. They belong to the chart's author from then on.

import { dump } from 'js-yaml'
import type { Choices, OptionalPart } from '../manifests/choices.ts'
import { signingSecretOf } from '../manifests/deployment.ts'
import { hasMetrics } from '../manifests/monitoring.ts'
import type { Workload } from '../manifests/workload.ts'

const yaml = (value: object): string => dump(value, { noRefs: true, lineWidth: -1 }).trimEnd()

/** Returns the text of each file by its path in the chart. */
export function starterFilesOf(workload: Workload, choices: Choices): Map<string, string> {
  const { name, operator } = workload
  const chart = {
    apiVersion: 'v2',
    name,
    description: `The operator ${operator.name}`,
    type: 'application',
    version: '0.1.0',
    appVersion: imageOf(choices.image).tag || 'latest',
    kubeVersion: '>=1.30.0-0',
  }
  return new Map([
    ['Chart.yaml', `${yaml(chart)}\n`],
    ['values.yaml', valuesOf(workload, choices)],
    ['templates/NOTES.txt', notesOf(workload)],
  ])
}

function imageOf(reference: string): Record<'repository' | 'tag' | 'digest', string> {
  const [, repository = '', tag = '', digest = ''] = /^(.*?)(?::([\w.-]+))?(?:@(.+))?$/.exec(reference) ?? []
  return { repository, tag, digest }
}

function valuesOf(workload: Workload, { image, replicas, resources, env, envFrom, optional }: Choices): string {
  const toggle = (key: string, part: OptionalPart): string =>
    yaml({ [key]: { enabled: optional.includes(part), labels: {} } })
  const signing = `
# The keys with which the operator signs its state. By default it reads them from the Secret
# ${signingSecretOf(workload)}, which you create. Back them up: the objects cannot be handled without them.
signing:
  # Another Secret to read, and the key in it.
  existingSecret: ''
  secretKey: keys
  # Or the keys themselves, separated by commas. The chart then makes the Secret, and keeps it on uninstall.
  keys: ''
`
  const monitoring = `
# These two need the Prometheus Operator. Add the labels by which your Prometheus selects them.
${toggle('serviceMonitor', 'service-monitor')}
${toggle('alerts', 'alerts')}

# A ConfigMap with a dashboard, labelled for the sidecar of Grafana's chart.
${toggle('dashboard', 'dashboard')}
`
  return `# An empty tag means the chart's appVersion. A digest wins over a tag.
${yaml({ image: { ...imageOf(image), pullPolicy: 'IfNotPresent' } })}
# The names of Secrets with a registry's credentials.
imagePullSecrets: []

${yaml({ replicas })}

# There is no CPU limit by default, because throttling would delay the renewal of Leases.
${yaml({ resources })}

# Variables by name, as in REGION: eu-west-1, or PASSWORD: { secretKeyRef: { name: db, key: password } }.
# A list, as in a Pod's spec, works too.
${yaml({ env })}
# All keys of a Secret or a ConfigMap, as in [{ secretRef: { name: cloud-login } }].
${yaml({ envFrom })}

# The namespaces to serve, each of which gets a Role. If empty, the operator's own option decides.
watchNamespaces: []
${workload.settings.wantsSigning ? signing : ''}
# These are as in a Pod's spec.
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ''
# If empty, the replicas are spread over nodes and zones where that is possible.
topologySpreadConstraints: []

podLabels: {}
podAnnotations: {}
serviceAccount:
  annotations: {}

# The chart installs and upgrades the CRDs, and keeps them on uninstall.
crds:
  install: true

# Adds the operator's resources to the built-in roles view, edit and admin.
userRoles:
  enabled: true

podDisruptionBudget:
  enabled: true
${hasMetrics(workload) ? monitoring : ''}`
}

function notesOf(workload: Workload): string {
  const secret = signingSecretOf(workload)
  const signing = `{{- if not (or (.Values.signing).keys (.Values.signing).existingSecret) }}

The operator does not start without its signing key. If the Secret does not exist yet, create it, and back it up:

  kubectl create secret generic ${secret} -n {{ .Release.Namespace }} --from-literal=keys="$(openssl rand -base64 32)"
{{- end }}
`
  return `To follow the rollout of ${workload.operator.name}:

  kubectl rollout status deployment/${workload.name} -n {{ .Release.Namespace }}
${workload.settings.wantsSigning ? signing : ''}`
}
