import { BlockList, isIP } from 'node:net'

/**
 * Returns the proxy that kubectl would take from the environment. undici can read these variables too, but does not
 * support CIDR ranges in NO_PROXY, which Pods need.
 */
export function proxyFromEnv(server: string, env: NodeJS.ProcessEnv): string | undefined {
  const url = new URL(server)
  const proxy = url.protocol === 'http:' ? env.HTTP_PROXY || env.http_proxy : env.HTTPS_PROXY || env.https_proxy
  if (!proxy) return undefined
  const host = url.hostname.replaceAll(/[[\]]/g, '')
  const exceptions = `localhost,127.0.0.0/8,::1,${env.NO_PROXY || env.no_proxy || ''}`.toLowerCase().split(/[\s,]+/)
  const port = url.port || (url.protocol === 'http:' ? '80' : '443')
  if (exceptions.some((exception) => exception !== '' && covers(exception, host, port))) return undefined
  return proxy.includes('://') ? proxy : `http://${proxy}`
}

function covers(exception: string, host: string, port: string): boolean {
  const [network = '', bits] = exception.split('/')
  if (bits !== undefined) {
    const family = isIP(network)
    if (family === 0 || isIP(host) !== family || !/^\d+$/.test(bits) || Number(bits) > (family === 4 ? 32 : 128))
      return false
    const range = new BlockList()
    range.addSubnet(network, Number(bits), family === 4 ? 'ipv4' : 'ipv6')
    return range.check(host, family === 4 ? 'ipv4' : 'ipv6')
  }
  const domain = exception.replace(/^\*?\./, '')
  return exception === '*' || [host, `${host}:${port}`].some((name) => name === domain || name.endsWith(`.${domain}`))
}
