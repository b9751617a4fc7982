// Writes a chart to its folder. Keelson owns the files in templates/keelson that carry its header. It writes any other
// file only if that is missing, and so never undoes the author's work.

import { hash } from 'node:crypto'
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Client, ConfigError, messageOf } from '@keelson/contracts'
import type { Operator } from '@keelson/operator'
import { UsageError, type Values } from '../command.ts'
import { CHOICE_FLAGS, choicesOf } from '../manifests/choices.ts'
import { ownNamespaceOf, workloadOf } from '../manifests/workload.ts'
import { print, warn } from '../output.ts'
import { starterFilesOf } from './starter.ts'
import { templatesOf } from './templates.ts'

const OWN_FOLDER = 'templates/keelson'
const HEADER = /^\s*\{\{- \/\* Written by keelson manifests --helm\b.*? (\w+) \*\/ -?\}\}\r?\n/

/** White space is left out, because git and editors change line endings and trailing spaces. */
const checksumOf = (text: string): string => hash('sha256', text.replaceAll(/\s+$/gm, '')).slice(0, 12)

function withHeader(text: string): string {
  return `{{- /* Written by keelson manifests --helm. Put your own templates in the folder above. ${checksumOf(text)} */ -}}\n${text}`
}

function authorOf(path: string): 'keelson' | 'both' | 'user' {
  const text = readFileSync(path, 'utf8')
  const [header, checksum] = HEADER.exec(text) ?? []
  if (header === undefined) return 'user'
  return checksumOf(text.slice(header.length)) === checksum ? 'keelson' : 'both'
}

export async function writeChart(
  folder: string,
  operator: Operator,
  flags: Values<typeof CHOICE_FLAGS>,
  connect: () => Promise<Client>,
): Promise<void> {
  if (folder === '') throw new UsageError('--helm is empty. Name a folder, as in --helm chart.')
  const workload = workloadOf(operator, ownNamespaceOf(operator))
  const starters = starterFilesOf(workload, choicesOf(workload, flags))
  const templates = await templatesOf(operator, connect)

  const own = join(folder, OWN_FOLDER)
  const authors = new Map(globSync('*.{yaml,tpl}', { cwd: own }).map((name) => [name, authorOf(join(own, name))]))
  const edited = [...authors].filter(
    ([name, author]) => author === 'both' || (author === 'user' && templates.has(name)),
  )
  if (edited.length > 0)
    throw new ConfigError(
      `Nothing was written, because that would undo the edits to ${edited.map(([name]) => join(own, name)).join(', ')}. ` +
        `Move them to values.yaml or to a template in ${join(folder, 'templates')}, and delete each edited file.`,
    )

  const missing = [...starters].filter(([path]) => !existsSync(join(folder, path)))
  const unused = Object.keys(CHOICE_FLAGS).filter((flag) => flag in flags)
  if (unused.length > 0 && existsSync(join(folder, 'values.yaml')))
    warn(`${join(folder, 'values.yaml')} stays as it is, so --${unused.join(' and --')} had no effect. Edit that file.`)
  try {
    for (const [path, text] of missing) write(join(folder, path), text)
    for (const [name, text] of templates) write(join(own, name), withHeader(text))
    for (const [name, author] of authors) if (author === 'keelson' && !templates.has(name)) rmSync(join(own, name))
  } catch (error) {
    throw new ConfigError(`Cannot write the chart to ${folder}: ${messageOf(error)}. Choose another folder.`)
  }
  await print(`Wrote ${[...missing.map(([path]) => path), `${OWN_FOLDER}/`].join(', ')} in ${folder}.\n`)
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}
