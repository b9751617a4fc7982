export * from '@keelson/diff'
