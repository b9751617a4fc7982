import { styleText } from 'node:util'
import { stringifyJson } from '@keelson/contracts'

/**
 * Writes to standard output, and resolves when the write has finished. The process exits right after a command, which
 * would cut off any output still on its way to a pipe.
 */
export function print(text: string): Promise<void> {
  if (!process.stdout.listeners('error').includes(ignoreClosedPipe)) process.stdout.on('error', ignoreClosedPipe)
  return new Promise((resolve) => process.stdout.write(text, () => resolve()))
}

/** Ignores EPIPE, because a reader such as `head` may close the pipe before the output ends. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error
}

export function warn(message: string): void {
  console.error(`keelson: ${message}`)
}

/** Styles the text if standard output is a terminal, and otherwise returns the text unchanged. */
export function colorize(style: Parameters<typeof styleText>[0], text: string): string {
  return styleText(style, text, { stream: process.stdout })
}

/**
 * Replaces control characters and text-direction marks with spaces, so that text from a Kubernetes object cannot send
 * escape sequences to the terminal.
 */
export function sanitize(text: string): string {
  return text.replaceAll(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, ' ')
}

export async function printAs(format: 'json' | 'yaml', value: unknown): Promise<void> {
  if (format === 'json') return print(`${JSON.stringify(JSON.parse(stringifyJson(value)), undefined, 2)}\n`)
  const { dump } = await import('js-yaml')
  return print(dump(JSON.parse(stringifyJson(value)), { noRefs: true }))
}
