// Turns Kubernetes objects into the text of a Helm template. An object holds a placeholder wherever the template is to
// have an expression, so the chart and the plain manifests are built by the same functions.

import { randomBytes } from 'node:crypto'
import type { JsonObject } from '@keelson/patch'
import { dump } from 'js-yaml'

export class Templating {
  /** Makes the placeholders differ from any text of the user's. They are valid as the names of namespaces. */
  readonly #prefix = `x${randomBytes(8).toString('hex')}`
  readonly #expressions: string[] = []

  /** Returns the placeholder for a Go template expression. */
  value(expression: string): string {
    return `${this.#prefix}n${this.#expressions.push(expression) - 1}x`
  }

  /** Any `{{` in the objects, as in a description or a default, comes out of Helm as it went in. */
  render(objects: readonly JsonObject[]): string {
    const placeholder = `${this.#prefix}n(\\d+)x`
    const expressionOf = (index: string): string => this.#expressions[Number(index)] as string
    // Helm deletes this text from its output, but `toJson` writes it with escapes.
    const escaped = (_: string, value: unknown): unknown =>
      typeof value === 'string' && value.includes('<no value>') ? this.value(JSON.stringify(value)) : value
    return objects
      .map((object) => `---\n${dump(JSON.parse(JSON.stringify(object, escaped)), { lineWidth: -1 })}`)
      .join('')
      .replaceAll(/\{\{+/g, (text) => `{{ "${text}" }}`)
      .replaceAll(
        new RegExp(`(?<=[:-] )${placeholder}$`, 'gm'),
        (_, index: string) => `{{ ${expressionOf(index)} | toJson }}`,
      )
      .replaceAll(new RegExp(placeholder, 'g'), (_, index: string) => `{{ ${expressionOf(index)} }}`)
  }
}

/** Wraps a template's text in a condition. Empty text stays empty. */
export function when(condition: string, text: string): string {
  return text && `{{- if ${condition} }}\n${text}{{- end }}\n`
}
