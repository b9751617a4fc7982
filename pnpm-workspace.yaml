packages:
  - packages/*
  - apps/*

# The `node` package installs the Node.js that every script runs on, whatever the host has.
allowBuilds:
  node: true
  esbuild: false
nodeVersion: 24.21.0
updateNotifier: false

catalog:
  '@eslint-community/regexpp': ^4.12.1
  '@kubernetes/client-node': 2.0.2
  '@noble/hashes': ^2.5.1
  '@standard-schema/spec': ^1.1.0
  '@types/pg': ^8.15.0
  '@valibot/to-json-schema': ^1.8.1
  croner: ^11.2.0
  fast-check: ^5.0.1
  fast-json-patch: ^3.1.2
  fastest-levenshtein: ^1.0.16
  js-yaml: ^5.6.1
  json-schema-to-typescript: ^17.0.2
  kubernetes-types: ^1.30.0
  openid-client: ^6.9.1
  pg: ^8.23.1
  pino: ^10.4.0
  prom-client: ^15.1.3
  rolldown: ^1.5.1
  selfsigned: ^5.5.0
  undici: ^8.14.1
  valibot: ^1.6.0
  zod: ^4.6.7
