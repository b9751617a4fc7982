import { expect, test } from 'vitest'
import { endpointOf } from '../src/endpoint.ts'
import { webhookSettingsOf } from '../src/options.ts'

const LAPTOP = {
  operator: 'sites.example.com',
  home: 'ops',
  isDeployed: false,
  server: 'https://127.0.0.1:6443',
  platform: 'darwin',
}
const at = (options, where) => endpointOf(webhookSettingsOf({ managed: true, ...options }), { ...LAPTOP, ...where })

test.each([
  [{}, {}, 'https://127.0.0.1:7', '127.0.0.1'],
  [{ host: '::1' }, {}, 'https://[::1]:7', '::1'],
  [{ preset: 'kind' }, {}, 'https://host.docker.internal:7', undefined],
  [{ preset: 'kind' }, { platform: 'linux' }, 'https://172.18.0.1:7', undefined],
  [{ preset: 'k3d' }, {}, 'https://host.k3d.internal:7', undefined],
  [{ preset: 'minikube' }, {}, 'https://host.minikube.internal:7', undefined],
  [{ preset: 'docker-desktop', service: { name: 'hooks' } }, {}, 'https://host.docker.internal:7', undefined],
  [{ url: 'https://tunnel.example/hooks/', host: 'a' }, {}, 'https://tunnel.example/hooks', undefined],
])('on a laptop, %j %j is advertised as %s, and taken back at the stop', (options, where, url, address) => {
  const endpoint = at(options, where)
  expect([endpoint.urlAt(7), endpoint.address, endpoint.isPersistent]).toEqual([url, address, false])
})

test('in a Pod the same options mean a Service, a fixed port, and a configuration that stays', () => {
  expect(at({}, { isDeployed: true })).toMatchObject({
    service: { name: 'sites-example-com', namespace: 'ops', port: 443 },
    hostname: 'sites-example-com.ops.svc',
    address: undefined,
    port: 9443,
    isPersistent: true,
  })
})

test.each([
  [{}, { server: 'https://cluster.example' }, 'cannot reach webhooks on 127.0.0.1'],
  [{ certificate: false }, {}, 'only over TLS'],
  [{ url: 'http://tunnel.example' }, {}, 'an https URL'],
  [{ preset: 'docker' }, {}, 'Use one of: kind'],
  [{ port: 70_000 }, {}, 'up to 65535'],
  [{ certificate: { certFile: 'a' } }, {}, 'certificate.keyFile'],
  [{ certificate: { certFile: 'a', keyFile: 'b', lifetime: '1h' } }, {}, "Unknown option 'lifetime'"],
  [{ service: { name: 'a.b' } }, {}, 'without dots'],
  [{ manged: true }, {}, "Did you mean 'managed'"],
])('%j %j is refused', (options, where, message) => {
  expect(() => at(options, where)).toThrow(message)
})
