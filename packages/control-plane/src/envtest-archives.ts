export interface Archive {
  readonly url: string
  readonly sha512: string
}

const VERSION = 'v1.34.1'
const RELEASE = `https://github.com/kubernetes-sigs/controller-tools/releases/download/envtest-${VERSION}`

const SHA512: Readonly<Record<string, string>> = {
  'darwin-amd64':
    'd9e0464dc1708c36ab41147b5e364c8b8e201eafc14c299dcbe58ebeaa82c651b8e834647167a951ded8c6d08c616aadbae1673a54743f9c8fa15a278c78c0c0',
  'darwin-arm64':
    '43d7c10b74100d20044df7c73be03e26f8243a9cb7c1d3035e581ee7bb0c7ffcaf759b9e182186b5bb2f47d1608835414ca443181a02d9ecb6c9cf04b43e3809',
  'linux-amd64':
    'c5e7c237ae18a8c65d0df1214b864ecd19aa9ff4f1383dbd477c202546d778c0f74efe15750ec38f57d8de26ba17cd62f404446cdd3c975399a5d4589de35cdd',
  'linux-arm64':
    'bf13d2456183e66d084e28e1c9eed6a408fb77a06d8d1fd0461a7d9bc0c90b63d29ea67870b28f80d1f992acb026007d6f43987753c859c81d6a78bc1ca2c903',
  'linux-ppc64le':
    'c03178532caff51c98f23f64744889410fc2020ebba413c613e5449ea089586e029eea8789ac8b5ddf2a96bbcbbf6bce7f8f3edf452d3ea8a4f16cc98db303e7',
  'linux-s390x':
    '222bbc39fed726a31ea89bbbb67845e58fed4aca5a30095eedc2523e928d2951445919776ae12e08edddcbc489770b53ff4851237572176d09e72f6e8de1eb09',
}

const GO_ARCHITECTURES: Readonly<Record<string, string>> = { x64: 'amd64', ppc64: 'ppc64le' }

/** The official envtest archive for this machine, if there is one. */
export function envtestArchive(): Archive | undefined {
  const target = `${process.platform}-${GO_ARCHITECTURES[process.arch] ?? process.arch}`
  const sha512 = SHA512[target]
  return sha512 === undefined ? undefined : { url: `${RELEASE}/envtest-${VERSION}-${target}.tar.gz`, sha512 }
}
