import { createOperator } from 'keelson'

const operator = createOperator({
  name: 'databases.example.com',
  signing: { keys: process.env.KEELSON_SIGNING_KEYS, acceptUnsigned: process.env.ACCEPT_UNSIGNED === 'true' },
})

export default operator
