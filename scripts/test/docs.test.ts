import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../workspace.ts'

const read = (file) => readFileSync(join(ROOT, file), 'utf8')
const pages = globSync(['*.md', 'docs/**/*.md', '{packages,apps}/*/README.md'], { cwd: ROOT })
const matchesOf = (pattern) =>
  pages.flatMap((page) => [...read(page).matchAll(pattern)].map(([, ...groups]) => [page, ...groups]))
const unindented = (text) => text.replaceAll(/^ +/gm, '')

test.each(matchesOf(/<!-- from: (\S+) -->\n```(?:ts|python|go)\n([^]*?)```/g))(
  'a sample in %s stands in %s, which is compiled and run',
  (_, file, sample) => {
    expect(unindented(read(file))).toContain(unindented(sample))
  },
)

test('no sample is left unchecked', () => {
  expect(matchesOf(/^(?!<!-- (?:from|run by): )(.*)\n```ts$/gm)).toEqual([])
})

test('every link between files leads somewhere', () => {
  // The first alternative consumes a code block, in which brackets are no link.
  const links = matchesOf(/^```[^]*?^```|\]\((?!https:)([^)#]+)/gm).filter(([, target]) => target)
  expect(links.length).toBeGreaterThan(0)
  expect(links.filter(([page, target]) => !existsSync(join(ROOT, dirname(page), target)))).toEqual([])
})

test('every link to a heading finds it', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const links = matchesOf(/\]\((?!https:)([^)#]*)#([^)]+)\)/g)
  expect(links.length).toBeGreaterThan(0)
  expect(
    links.filter(([page, target, anchor]) => !anchorsOf(target ? join(dirname(page), target) : page).includes(anchor)),
  ).toEqual([])
})

test('the README lists every page', () => {
  expect(pages.filter((page) => page.startsWith('docs') && !read('README.md').includes(`](${page})`))).toEqual([])
})
