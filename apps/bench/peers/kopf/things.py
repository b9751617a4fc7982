"""The benchmark's Kopf operator. Kopf has no level-triggered handlers, so change handlers serve every workload."""

import os
import ssl

import aiohttp
import kopf

ACCOUNT = os.environ["ACCOUNT"]
SERVER = f"https://127.0.0.1:{os.environ['KUBERNETES_SERVICE_PORT']}"
HAS_CHILDREN = os.environ["WORKLOAD"] == "children"
THINGS = ("bench.example.com", "v1", "things")

with open(f"{ACCOUNT}/token", encoding="utf-8") as file:
    TOKEN = file.read()


@kopf.on.login()
def log_in(**_: object) -> kopf.ConnectionInfo:
    return kopf.ConnectionInfo(server=SERVER, ca_path=f"{ACCOUNT}/ca.crt", token=TOKEN)


@kopf.on.startup()
async def start(settings: kopf.OperatorSettings, memo: kopf.Memo, **_: object) -> None:
    settings.posting.enabled = False
    connector = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=f"{ACCOUNT}/ca.crt"), limit=16)
    memo.session = aiohttp.ClientSession(SERVER, connector=connector, headers={"Authorization": f"Bearer {TOKEN}"})
    print("ready", flush=True)


@kopf.on.cleanup()
async def stop(memo: kopf.Memo, **_: object) -> None:
    await memo.session.close()


@kopf.on.create(*THINGS)
@kopf.on.update(*THINGS, field="spec.size")
async def copy(name: str, namespace: str, spec: kopf.Spec, patch: kopf.Patch, memo: kopf.Memo, **_: object) -> None:
    if HAS_CHILDREN:
        child = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"size": str(spec["size"])}}
        kopf.append_owner_reference(child)
        async with memo.session.patch(
            f"/api/v1/namespaces/{namespace}/configmaps/{name}?fieldManager=kopf&force=true",
            json=child,
            headers={"Content-Type": "application/apply-patch+yaml"},
            raise_for_status=True,
        ) as response:
            await response.read()
    patch.status["size"] = spec["size"]


if not HAS_CHILDREN:

    @kopf.on.delete(*THINGS)
    async def hold(**_: object) -> None:
        """Exists so that Kopf keeps a finalizer."""
