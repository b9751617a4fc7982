export { main } from '@keelson/cli'
