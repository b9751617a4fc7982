import { createOperator, type Operator } from 'keelson'
import { Counter, Registry } from 'prom-client'
import { Site } from './site.ts'

export function monitoredOperator(pool: { readonly idleCount: number }): Operator {
  const metrics = new Registry()
  const opened = new Counter({ name: 'sites_opened_total', help: 'Sites opened.', registers: [metrics] })
  const operator = createOperator({ name: 'sites.example.com', monitoring: { port: 8080, metrics } })

  operator.on.create(Site, 'open', () => opened.inc())
  operator.on.probe('pool', () => ({ idle: pool.idleCount }))

  return operator
}
