"""Firefox on an X server of a test's own, showing one page and fetching nothing else."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import xvfb
from PIL import ImageGrab

PATIENCE = 180  # seconds, for software rendering on a busy machine
SWITCHED_OFF = """
    app.normandy.enabled app.update.auto browser.aboutwelcome.enabled browser.newtabpage.enabled browser.newtab.preload
    browser.region.update.enabled browser.safebrowsing.blockedURIs.enabled browser.safebrowsing.downloads.enabled
    browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled browser.search.update
    browser.shell.checkDefaultBrowser browser.preonboarding.enabled browser.topsites.contile.enabled
    datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled
    browser.tabs.remote.separatePrivilegedContentProcess dom.ipc.processPrelaunch.enabled
    dom.push.connection.enabled extensions.blocklist.enabled extensions.getAddons.cache.enabled
    extensions.systemAddon.update.enabled extensions.update.enabled media.gmp-manager.updateEnabled
    network.captive-portal-service.enabled network.connectivity-service.enabled network.prefetch-next
    datareporting.usage.uploadEnabled toolkit.telemetry.enabled toolkit.telemetry.unified
"""
PREFERENCES = dict.fromkeys(SWITCHED_OFF.split(), False) | {
    "webgl.force-enabled": True,  # Firefox distrusts a software driver
    "layout.frame_rate": 10,  # on a CPU, more would only keep the test from its turn
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.region.network.url": "",
    "network.dns.disabled": True,  # the page's address is a number, and no name is looked up
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "termsofuse.bypassNotification": True,
}


@dataclass
class Firefox:
    process: subprocess.Popen
    display: str

    def xdotool(self, *words):
        subprocess.run(["xdotool", *words], env=os.environ | {"DISPLAY": self.display}, check=True)

    def until(self, holds):
        """The first picture for which that holds."""
        deadline = time.monotonic() + PATIENCE
        while not holds(picture := np.asarray(ImageGrab.grab(xdisplay=self.display).convert("RGB"), int)):
            assert self.process.poll() is None, "Firefox ended"
            assert time.monotonic() < deadline, "the picture never came"
            time.sleep(0.2)
        return picture


@contextmanager
def showing(url, profile, width, height):
    """`profile` is an empty folder."""
    executable = shutil.which("firefox-esr")
    if executable is None:
        pytest.skip("firefox-esr is not on the PATH")
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    words = [executable, "--no-remote", "--profile", profile, "--width", str(width), "--height", str(height), url]
    with xvfb.server(f"{width}x{height}") as display:
        env = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11", "HOME": str(profile)}
        env |= {"MOZ_CRASHREPORTER_DISABLE": "1", "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or the server is not replaced
        env.setdefault("MESA_SHADER_CACHE_DIR", str(Path.home() / ".cache"))  # where it is with the real HOME
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(words, env=env, start_new_session=True, **quiet) as process:
            try:
                yield Firefox(process, display)
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
