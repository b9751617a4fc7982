/** All that a client needs to reach a server. Plain data, so it can be handed to test workers. */
export interface Access {
  readonly server: string
  /** The certificate authority, as PEM. */
  readonly ca: string
  readonly token: string
}

/** The text of a kubeconfig with one context. It is JSON, which every YAML reader takes. */
export function kubeconfigFor({ server, ca, token }: Access): string {
  const name = 'keelson-local'
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster: { server, 'certificate-authority-data': Buffer.from(ca).toString('base64') } }],
    users: [{ name, user: { token } }],
  }
  return `${JSON.stringify(config, null, 2)}\n`
}
