"""The package's nodes as child processes that reach no robot and outlive nothing."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from importlib.util import resolve_name
from tempfile import TemporaryFile
from typing import IO, Any

from ..support.isolation import private_graph_environment
from ..support.orphans import end_with_parent

_SECONDS_TO_STOP = 10


class PrivateGraph(ExitStack):
    """Leaving its `with` block stops the nodes, also on SIGTERM or when the terminal closes."""

    def __enter__(self) -> PrivateGraph:
        self._logs: dict[subprocess.Popen[bytes], tuple[str, IO[str]]] = {}
        for number in (signal.SIGTERM, signal.SIGHUP):
            self.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        return self

    def start(self, executable: str, remappings: dict[str, str], **parameters: Any) -> None:
        """Start a node, whose log is shown only if it dies."""
        log = self.enter_context(TemporaryFile("w+", errors="replace"))  # noqa: SIM115
        self._logs[self._spawn(executable, remappings, parameters, log)] = executable, log

    def run(self, executable: str, **parameters: Any) -> int:
        """Run a node to its end, on this terminal, and give its exit code."""
        process = self._spawn(executable, {}, parameters, None)
        while (code := process.poll()) is None:
            for other, (name, log) in self._logs.items():
                if other.poll() is not None:
                    log.seek(0)
                    raise ChildProcessError(
                        f"{name} ended with code {other.returncode}\n{log.read()}".strip()
                    )
            time.sleep(0.1)
        return code

    def _spawn(
        self,
        executable: str,
        remappings: dict[str, str],
        parameters: dict[str, Any],
        log: IO[str] | None,
    ) -> subprocess.Popen[bytes]:
        module = resolve_name(f"..{executable}", __package__)
        command = [sys.executable, "-m", module, "--ros-args"]
        command.append("--disable-external-lib-logs")
        # Domains are few, so two graphs may share one.
        namespace = f"/private_{os.getpid()}"
        for source, target in {"__ns": namespace, "/clock": "clock", **remappings}.items():
            command += ["-r", f"{source}:={target}"]
        for name, value in parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        process = subprocess.Popen(
            command,
            env={**os.environ, **private_graph_environment(), "OPENBLAS_NUM_THREADS": "1"},
            stdout=log,
            stderr=log,
            start_new_session=True,  # else Ctrl-C would get a traceback from each that is loading
            preexec_fn=end_with_parent,
        )
        self.callback(_stop, process)
        return process


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
        process.wait(_SECONDS_TO_STOP)
    process.kill()
    process.wait()
