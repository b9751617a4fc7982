/** Everything that a client needs to reach an API server. This is plain data, so it can be passed to test workers. */
export interface Access {
  readonly server: string
  /** The certificate authority, as PEM. */
  readonly ca: string
  readonly token: string
}

/** Returns the text of a kubeconfig with one context. The text is JSON, which is also valid YAML. */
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
