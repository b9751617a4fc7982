import { expect, onTestFinished, test, vi } from 'vitest'

test('a bare number that may have been meant as seconds causes one warning', async () => {
  vi.resetModules()
  const { TemporaryError } = await import('../src/index.ts')
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  const delays = ['30ms', 0, 5000, 30, 40].map((delay) => new TemporaryError('Not yet.', { delay }).delay)
  expect(delays).toEqual([30, 0, 5000, 30, 40])
  expect(warn.mock.calls).toEqual([[expect.stringContaining("Write '30s' for seconds"), 'KeelsonWarning']])
})
