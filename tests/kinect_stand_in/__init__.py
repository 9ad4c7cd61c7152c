"""Builds and steers the stand-in Kinect in `device.c`, which sits below the real pyk4a."""

import ctypes
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path


class StandIn:
    def __init__(self, folder):
        self._folder, self._library = Path(folder), Path(folder, "stand-in.so")
        sdk = Path(find_spec("pyk4a").origin).parents[1] / "pyk4a_bundle.libs"
        source, libraries = Path(__file__).with_name("device.c"), sdk.glob("libk4a*")
        subprocess.run(
            ["cc", "-shared", "-fPIC", "-o", self._library, source, *libraries, f"-Wl,-rpath,{sdk}"], check=True
        )
        (self._folder / "calls").touch()
        self.become("unplugged")

    @property
    def environment(self):
        """For a program that is to find it."""
        return {"LD_PRELOAD": str(self._library), "K4A_STAND_IN": str(self._folder), "K4A_ENABLE_LOG_TO_STDOUT": "0"}

    @property
    def calls(self):
        return (self._folder / "calls").read_text().splitlines()

    def load_here(self):
        """Put it under this process's own pyk4a."""
        assert "pyk4a" not in sys.modules
        os.environ.update({name: value for name, value in self.environment.items() if name != "LD_PRELOAD"})
        ctypes.CDLL(str(self._library), ctypes.RTLD_GLOBAL)

    def become(self, state):
        """`state` is a recording to play, or one of the faults that `device.c` lists."""
        (self._folder / "next").write_text(str(state))
        (self._folder / "next").replace(self._folder / "state")
