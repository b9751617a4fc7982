// promtool judges the alerts, and a real Prometheus that scrapes a running operator judges the dashboard.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { freePorts, installCrd, launch, testCluster, uniqueName } from 'test-support'
import { expect, inject, test } from 'vitest'
import { projectOn } from './project.ts'

async function setup() {
  const cluster = await testCluster()
  const [group, project] = [`${uniqueName()}.example.com`, projectOn(cluster.plane)]
  project.write(`const Disk = defineResource({ group: '${group}', version: 'v1', kind: 'Disk', ready: true, spec: z.object({}) })
    const operator = createOperator({ name: '${group}', webhooks: { managed: true } })
    operator.on.create(Disk, { id: 'make', backoff: '100ms' }, () => { throw new Error('no') })
    operator.on.validate(Disk, 'check', () => {})`)
  const { items } = JSON.parse(
    await project.keelson(
      'manifests',
      '-n',
      cluster.namespace,
      '--with',
      'service-monitor,alerts,dashboard',
      '-o',
      'json',
    ),
  )
  const find = (wanted) => items.find(({ kind }) => kind === wanted)
  const save = (file, value) => writeFileSync(join(project.cwd, file), JSON.stringify(value))
  save('rules.yaml', find('PrometheusRule').spec)
  // The Prometheus Operator names the job after the Service that the ServiceMonitor selects.
  const selected = JSON.stringify(find('ServiceMonitor').spec.selector.matchLabels)
  const job = items.find(({ kind, metadata }) => kind === 'Service' && JSON.stringify(metadata.labels) === selected)
    .metadata.name
  return { ...cluster, ...project, group, find, save, job, rules: find('PrometheusRule').spec.groups[0].rules }
}

test('promtool accepts the rules, and each alert fires on its fault alone, and not for another operator', async () => {
  const { succeed, save, job, namespace, rules } = await setup()
  expect(await succeed(inject('promtool'), 'check', 'rules', 'rules.yaml')).toContain(`${rules.length} rules found`)
  const notReady = 'keelson_objects condition="Ready",status="False"'
  const healthy = {
    keelson_shards_held: '1+0',
    keelson_shards: '1+0',
    keelson_frozen: '0+0',
    keelson_ready: '1+0',
    nodejs_heap_size_limit_bytes: '100+0',
  }
  const faults = {
    OperatorHasNoLeader: { keelson_shards_held: '0+0' },
    OperatorNotReady: { keelson_ready: '0+0' },
    OperatorHandlersFailing: { keelson_failing_objects: '1+0' },
    OperatorObjectsNotReady: { [notReady]: '1+0' },
    OperatorCallStuck: { keelson_stuck_calls: '1+0' },
    OperatorQueueSlow: { keelson_queue_age_seconds: '90+0' },
    OperatorHeapFull: { nodejs_heap_size_used_bytes: '95+0' },
    OperatorEventLoopBusy: { nodejs_eventloop_active_seconds_total: '0+59' },
    OperatorLosingLeases: { keelson_leases_lost_total: '0+1' },
  }
  const seriesOf = (owner, metrics) =>
    Object.entries(metrics).map(([metric, values]) => {
      const [name, labels = ''] = metric.split(' ')
      return { series: `${name}{job="${owner}",namespace="${namespace}",${labels}}`, values: `${String(values)}x60` }
    })
  const tests = rules.map(({ alert }) => ({
    interval: '1m',
    input_series: [
      ...seriesOf(job, { ...healthy, ...faults[alert] }),
      ...seriesOf('other', Object.assign({}, ...Object.values(faults))),
    ],
    promql_expr_test: [
      {
        expr: 'count by (alertname, alertstate) (ALERTS)',
        eval_time: '45m',
        exp_samples: [{ labels: `{alertname="${alert}",alertstate="firing"}`, value: 1 }],
      },
    ],
  }))
  save('tests.yaml', { rule_files: ['rules.yaml'], tests })
  expect(await succeed(inject('promtool'), 'test', 'rules', 'tests.yaml')).toContain('SUCCESS')
})

test('every query of the dashboard, and every metric of the alerts, has data in a real Prometheus', async () => {
  const { admin, namespace, cwd, group, find, save, job, rules, run } = await setup()
  const [metricsPort, port] = await freePorts(2)
  await installCrd(admin, find('CustomResourceDefinition'))
  const operator = run({}, '-n', namespace, '-L', `http://127.0.0.1:${metricsPort}/healthz`)
  await expect.poll(() => operator.stderr).toContain('Registered the webhooks')
  save('prometheus.yaml', {
    global: { scrape_interval: '500ms' },
    scrape_configs: [
      { job_name: job, static_configs: [{ targets: [`127.0.0.1:${metricsPort}`], labels: { namespace, pod: 'p' } }] },
    ],
  })
  launch(
    inject('prometheus'),
    ['--config.file=prometheus.yaml', `--web.listen-address=127.0.0.1:${port}`, '--storage.tsdb.path=data'],
    { cwd },
  )

  const { panels } = JSON.parse(Object.values(find('ConfigMap').data)[0])
  const targets = [
    ...panels.flatMap((panel) => panel.targets),
    ...rules.flatMap((rule) => rule.expr.match(/\w+\{.*?\}/g)).map((expr) => ({ expr, legendFormat: '' })),
  ]
  async function withoutData() {
    await admin.resource(`disks.${group}`).create({ metadata: { generateName: 'd', namespace } })
    const empty = []
    for (const { expr, legendFormat } of targets) {
      const { data } = await (
        await fetch(`http://127.0.0.1:${port}/api/v1/query?query=${encodeURIComponent(expr)}`)
      ).json()
      const labels = legendFormat.match(/(?<=\{\{)\w+/g) ?? []
      if (
        !data.result.some(
          ({ metric, value }) => Number.isFinite(Number(value[1])) && labels.every((label) => metric[label]),
        )
      )
        empty.push(expr)
    }
    return empty
  }
  expect(targets.length).toBeGreaterThan(30)
  await expect.poll(withoutData, { timeout: 60_000, interval: 500 }).toEqual([])
})
