export * from '@keelson/testing'
