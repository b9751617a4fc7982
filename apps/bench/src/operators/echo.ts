// The baseline for the admission benchmark: a bare node:https server that parses the JSON and sends a response.

import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'

const server = createServer({ cert: process.env.CERT, key: process.env.KEY }, (request, response) => {
  const chunks: Buffer[] = []
  request.on('data', (chunk: Buffer) => chunks.push(chunk))
  request.on('end', () => {
    const {
      apiVersion,
      kind,
      request: asked,
    } = JSON.parse(Buffer.concat(chunks).toString()) as { apiVersion: string; kind: string; request: { uid: string } }
    const text = JSON.stringify({ apiVersion, kind, response: { uid: asked.uid, allowed: true } })
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': text.length }).end(text)
  })
})
server.listen(0, '127.0.0.1', () => process.send?.('ready'))
process.on('message', () => process.send?.({ health: { ports: { webhooks: (server.address() as AddressInfo).port } } }))
process.on('disconnect', () => process.exit(1))
