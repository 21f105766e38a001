"""What docker-compose.yml describes, run as plain processes on loopback."""

import re
import shutil
from pathlib import Path

import yaml

from tests.support.processes import Process, RedisProcess, ServerProcess, free_port

ROOT = Path(__file__).parent.parent.parent
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
HAPROXY = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")


def environment_of(service):
    """With each `${NAME:-default}` at its default."""
    variables = SERVICES[service]["environment"].items()
    return {name: re.sub(r"\$\{\w+:-(.*?)\}", r"\1", value) for name, value in variables}


class ProxyProcess(Process):
    get, is_ready = ServerProcess.get, ServerProcess.is_ready

    def __init__(self, folder, nodes):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        ports = [self.port, *(node.port for node in nodes)]
        env = {name: f"127.0.0.1:{port}" for name, port in zip(environment_of("proxy"), ports, strict=True)}
        config = ROOT / SERVICES["proxy"]["volumes"][0].partition(":")[0]
        super().__init__([HAPROXY, "-db", "-n", 2000, "-f", config], folder, env)


class Stack:
    def __init__(self, start, **variables):
        """`start` is that fixture. Only addresses, and these variables, differ from the file's."""
        self.redis = start(RedisProcess, *SERVICES["redis"]["command"][1:])
        here = {"BATTLESHIP_TRUSTED_PROXIES": "127.0.0.1", "BATTLESHIP_UNLIMITED_ADDRESSES": "127.0.0.1"}
        self.nodes = [
            start(ServerProcess, redis_url=self.redis.url, env=environment_of(service) | here | variables)
            for service in SERVICES
            if service.startswith("server")
        ]
        self.proxy = start(ProxyProcess, self.nodes)
