import { styleText } from 'node:util'
import { stringifyJson } from '@keelson/contracts'

/** Waits for the write, since the process exits right after and a pipe would lose the end. */
export function print(text: string): Promise<void> {
  if (!process.stdout.listeners('error').includes(ignoreClosedPipe)) process.stdout.on('error', ignoreClosedPipe)
  return new Promise((resolve) => process.stdout.write(text, () => resolve()))
}

/** A reader such as `head` may leave before the end. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error
}

export function warn(message: string): void {
  console.error(`keelson: ${message}`)
}

/** Only on a terminal. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return styleText(style, text, { stream: process.stdout })
}

/** For text from an object, which must not talk to the terminal. */
export function safe(text: string): string {
  return text.replaceAll(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, ' ')
}

export async function printAs(format: 'json' | 'yaml', value: unknown): Promise<void> {
  if (format === 'json') return print(`${JSON.stringify(JSON.parse(stringifyJson(value)), undefined, 2)}\n`)
  const { dump } = await import('js-yaml')
  return print(dump(JSON.parse(stringifyJson(value)), { noRefs: true }))
}
