// The resource that the planted operators handle, and the outside system that they act on. That system is a JSON file, so
// it outlives a killed process.

import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { defineResource, type Operator } from 'keelson'
import type { Finding } from 'keelson/testing'
import { z } from 'zod'

export const Gadget = defineResource({
  group: 'planted.example.com',
  version: 'v1',
  kind: 'Gadget',
  spec: z.object({
    size: z.number().int().min(1).max(9),
    owner: z.string().optional(),
    tags: z.array(z.string()).default(['new']),
  }),
  status: z.object({ note: z.string(), ticks: z.number() }),
})

export interface Planted {
  readonly what: string
  /** What `verify` must report. A right operator has none. */
  readonly problem?: Finding['problem']
  /** Objects that the scenario creates first. */
  readonly fixtures?: readonly object[]
  readonly register: (on: Operator['on']) => unknown
}

type Servers = Record<string, { size: number; since?: string }>

export const serversIn = (file: string): Servers => JSON.parse(readFileSync(file, 'utf8')) as Servers

/** Edits the servers in the file that the variable SERVERS names. */
export function withServers(edit: (servers: Servers) => unknown): void {
  const file = process.env.SERVERS ?? ''
  const servers = serversIn(file)
  edit(servers)
  writeFileSync(`${file}.new`, JSON.stringify(servers))
  renameSync(`${file}.new`, file)
}

export const putServer = (id: string, size: number): void => withServers((servers) => (servers[id] = { size }))
export const dropServer = (id: string): void => withServers((servers) => delete servers[id])
