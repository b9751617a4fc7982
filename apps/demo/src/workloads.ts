import type { ChildManifest } from 'keelson'
import { Deployment, Job } from 'keelson/kinds'

export function migration(name: string, version: string): ChildManifest {
  const containers = [{ name: 'migrate', image: `shop:${version}`, args: ['migrate'] }]
  return Job.manifest({ metadata: { name }, spec: { template: { spec: { restartPolicy: 'Never', containers } } } })
}

export function server(name: string, version: string): ChildManifest {
  const labels = { app: name }
  const template = { metadata: { labels }, spec: { containers: [{ name: 'shop', image: `shop:${version}` }] } }
  return Deployment.manifest({ metadata: { name }, spec: { selector: { matchLabels: labels }, template } })
}
