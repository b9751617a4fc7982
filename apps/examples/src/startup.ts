import { createOperator, type Operator } from 'keelson'
import { Site } from './site.ts'

export interface Pool {
  connect(): Promise<void>
  query(text: string, values: unknown[]): Promise<void>
  end(): Promise<void>
}

export function sitesOperator(pool: Pool): Operator<{ pool: Pool }> {
  const operator = createOperator({ name: 'sites.example.com', memo: { pool } })

  operator.on.startup('connect', ({ memo }) => memo.pool.connect())
  operator.on.create(Site, 'record', ({ memo, uid }) => memo.pool.query('insert into sites values ($1)', [uid]))
  operator.on.cleanup('disconnect', ({ memo }) => memo.pool.end())

  return operator
}
