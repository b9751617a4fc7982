// A release is migrated, then rolled out, and only then called Ready. The manifests are in web-app-parts.ts.

import { child, contentDigest, createOperator, isReady, readinessOf } from 'keelson'
import { partsOf, WebApp } from './web-app-parts.ts'

const operator = createOperator({ name: 'webapps.example.com' })

operator.on.generate(
  WebApp,
  {
    id: 'release',
    condition: 'Ready',
    kinds: [
      'configmaps',
      'services',
      'jobs',
      'deployments',
      'horizontalpodautoscalers',
      'persistentvolumeclaims',
      'servicemonitors.monitoring.coreos.com',
    ],
    watches: [{ resource: 'v1/secrets', metadataOnly: true, references: ({ spec }) => spec.secretName }],
    childStatus: (_, { kind }) => kind === 'Job' || kind === 'Deployment',
  },
  async ({ name, namespace, spec, cache, client, children }) => {
    const secret = spec.secretName ? cache.get('v1/secrets', spec.secretName, { namespace }) : undefined
    // A new digest rolls the Pods. It covers the Secret's resourceVersion, because the operator never reads the data.
    const parts = partsOf(name, spec, contentDigest([spec.settings, secret?.metadata.resourceVersion]))
    const canMonitor =
      spec.monitored && (await client.discovery.search('servicemonitors.monitoring.coreos.com')).length > 0

    // A finished Job of the previous release says nothing about this one.
    const job = children.get('Job', parts.job.metadata.name)
    const migration = job?.metadata.labels?.release === parts.release ? job : undefined
    const isMigrated = isReady(migration)
    const ready = readinessOf(isMigrated ? children.get('Deployment', name) : migration)
    const { reason, message } = ready

    return {
      children: [
        parts.settings,
        parts.service,
        child(parts.job, { replace: true }),
        child(parts.deployment, { hold: !isMigrated, createOnly: spec.maxReplicas ? ['spec.replicas'] : false }),
        spec.maxReplicas !== undefined && parts.autoscaler,
        spec.storage !== undefined && child(parts.volume, { keep: true }),
        canMonitor && parts.monitor,
      ],
      ready,
      status: {
        conditions: [
          { type: 'Progressing', status: reason === 'Progressing' || reason === 'Missing', reason, message },
          { type: 'Degraded', status: reason === 'Failed', reason, message },
        ],
      },
    }
  },
)

export default operator
