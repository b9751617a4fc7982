// A release is migrated, then rolled out, and only then called Ready.

import { child, childName, contentDigest, createOperator } from 'keelson'
import {
  ConfigMap,
  Deployment,
  HorizontalPodAutoscaler,
  Job,
  PersistentVolumeClaim,
  Secret,
  Service,
} from 'keelson/kinds'
import { ServiceMonitor, WebApp } from './web-app-kinds.ts'

const operator = createOperator({ name: 'webapps.example.com' })

operator.on.generate(
  WebApp,
  {
    id: 'release',
    kinds: [ConfigMap, Service, Job, Deployment, HorizontalPodAutoscaler, PersistentVolumeClaim, ServiceMonitor],
    watches: [{ resource: Secret, metadataOnly: true, references: ({ spec }) => spec.secretName }],
  },
  async ({ name, namespace, spec, cache, client, children }) => {
    const { image, replicas, maxReplicas, resources, secretName, storage } = spec
    const [metadata, labels] = [{ name }, { app: childName(name) }]
    const envFrom = [{ configMapRef: { name } }, ...(secretName ? [{ secretRef: { name: secretName } }] : [])]
    const settings = ConfigMap.manifest({ metadata, data: spec.settings })

    // Each release has a Job of its own name, which runs once.
    const migrate = { name: 'migrate', image, args: ['migrate'], envFrom }
    const job = Job.manifest({
      metadata: { name: childName(name, contentDigest(migrate)) },
      spec: { template: { spec: { restartPolicy: 'Never', containers: [migrate] } } },
    })

    // A new digest rolls the Pods. It covers the Secret's resourceVersion, because the operator never reads the data.
    const secret = secretName ? cache.get(Secret, secretName, { namespace }) : undefined
    const inputs = contentDigest([spec.settings, secret?.metadata.resourceVersion])
    const volumes = storage ? [{ name: 'data', persistentVolumeClaim: { claimName: name } }] : []
    const volumeMounts = storage ? [{ name: 'data', mountPath: '/data' }] : []
    const template = {
      metadata: { labels, annotations: { 'webapps.example.com/inputs': inputs } },
      spec: { containers: [{ name: 'web', image, resources, envFrom, volumeMounts }], volumes },
    }
    const server = Deployment.manifest({ metadata, spec: { replicas, selector: { matchLabels: labels }, template } })

    const ports = [{ name: 'http', port: 80, targetPort: 8080 }]
    const claim = { accessModes: ['ReadWriteMany'], resources: storage ? { requests: { storage } } : {} }
    const scaleTargetRef = { apiVersion: server.apiVersion, kind: server.kind, name }
    const monitor = { selector: { matchLabels: labels }, endpoints: [{ port: 'http' }] }
    const canMonitor = spec.monitored && (await client.discovery.search(ServiceMonitor)).length > 0
    return {
      children: [
        settings,
        child(job, { once: true, dependsOn: [settings] }),
        child(server, { dependsOn: [job], createOnly: maxReplicas ? ['spec.replicas'] : false }),
        Service.manifest({ metadata: { name: childName(name), labels }, spec: { selector: labels, ports } }),
        maxReplicas && HorizontalPodAutoscaler.manifest({ metadata, spec: { scaleTargetRef, maxReplicas } }),
        // A claim may stay unbound until a Pod uses it, so it need only exist.
        storage &&
          child(PersistentVolumeClaim.manifest({ metadata, spec: claim }), { keep: true, readyWhen: () => true }),
        canMonitor && ServiceMonitor.manifest({ metadata, spec: monitor }),
      ],
      status: { replicas: children.get(Deployment, name)?.status?.readyReplicas },
      ready: 'children',
    }
  },
)

export default operator
