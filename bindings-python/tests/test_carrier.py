"""Tabs made from other libraries' CDP: Selenium's, cdp-use's and browser-harness's."""

import asyncio
import json
import os
import shutil
import sys
import tempfile
from urllib.request import urlopen

import pytest
from cdp_use import CDPClient
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from axsnap.cdp import attach, attach_async
from support import BROWSER, BROWSER_ARGUMENTS, PATIENCE, attempt, run

FRAMES = "fixtures/cases/iframe-out-of-process.html"
CLICK = "function () { this.click() }"


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    for argument in ["--headless", *BROWSER_ARGUMENTS]:
        options.add_argument(argument)
    # Given a driver, Selenium downloads nothing.
    path = shutil.which("chromedriver")
    assert path, "chromedriver is not on PATH"
    with webdriver.Chrome(options, webdriver.ChromeService(path)) as driver:
        yield driver


@pytest.fixture
def address(driver):
    return f"http://{driver.capabilities['goog:chromeOptions']['debuggerAddress']}"


def test_selenium(driver, site):
    driver.get(f"{site}/examples/seeds.html")
    tab = attach(
        lambda method, params, _: driver.execute_cdp_cmd(method, params),
        settle=True,
        timeout=PATIENCE,
    )
    assert tab.observe().kind == "snapshot"
    actions = ActionBuilder(driver)
    actions.pointer_action.move_to_location(*tab.point("Add in Sweet peas")).click()
    actions.perform()
    change = tab.observe()
    assert change.kind == "diff"
    assert "Sweet peas added" in change.text

    # Selenium takes no session, so the frame is out of reach. The page must not stand in for it.
    driver.get(f"{site}/{FRAMES}")
    text = tab.observe().text
    assert (text.count("Empty basket"), text.count("unreadable")) == (1, 1)


def test_a_connection_to_the_whole_browser(driver, address, site):
    async def main():
        async with CDPClient(socket) as client:
            wanted = {"targetId": driver.current_window_handle, "flatten": True}
            own = (await client.send_raw("Target.attachToTarget", wanted))["sessionId"]
            with pytest.raises(TypeError, match="attach_async"):
                attach(client.send_raw)
            async with await attach_async(client.send_raw, session_id=own, timeout=PATIENCE) as tab:
                assert (await tab.element("Empty basket")).session_id == own
                button = await tab.element("Apply voucher")
                assert button.session_id != own
                click = {"objectId": button.object_id, "functionDeclaration": CLICK}
                await client.send_raw("Runtime.callFunctionOn", click, button.session_id)
                assert "Voucher applied" in (await tab.observe()).text

    with urlopen(f"{address}/json/version") as answer:
        socket = json.load(answer)["webSocketDebuggerUrl"]
    driver.get(f"{site}/{FRAMES}")
    asyncio.run(main())


HARNESS_SCRIPT = """
from axsnap.browser_harness import tab
new_tab("{site}/examples/seeds.html")
activate_tab(current_tab())
wait_for_load({patience})
first = tab(timeout={patience}).observe()
click_at_xy(*tab().point("Add in Sweet peas"))
assert "Sweet peas added" in tab().observe().text
js('void fetch("?slow").then(() => document.body.append("Late text"))')
assert "Late text" in tab().observe().text
shop = current_tab()

new_tab("{site}/{frames}")
wait_for_load({patience})
second = tab(timeout={patience}).observe()
assert "Apply voucher" in second.text, second
assert "(e1)" in first.text and "(e1)" not in second.text
switch_tab(shop)
print(tab().snapshot().locate("Postcode").ref in first.text)
"""


def test_browser_harness(address, site):
    command = [sys.executable, "-m", "browser_harness.run"]
    script = HARNESS_SCRIPT.format(site=site, frames=FRAMES, patience=PATIENCE)
    # pytest's folders have paths too long for a socket.
    with tempfile.TemporaryDirectory() as home:
        settings = {"BH_HOME": home, "BU_CDP_URL": address, "BH_TAB_MARKER": "0"}
        env = {**os.environ, **settings, "BH_TELEMETRY": "0", "BH_UPDATE_CHECK": "0"}
        try:
            assert run(*command, input=script.encode(), env=env).splitlines()[-1] == "True"
        finally:
            run(*command, "--reload", env=env)


@pytest.mark.parametrize(
    ("module", "version", "advice"),
    [
        ("browser_use", "1.0.12", "use axsnap.browser_harness"),
        ("browser_use", "0.12.9", "axsnap[browser-use]"),
        ("browser_harness", "0.1.9", "axsnap[browser-harness]"),
    ],
)
def test_a_version_that_cannot_work_is_named(tmp_path, module, version, advice):
    record = tmp_path / f"{module}-{version}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {module}\nVersion: {version}\n")
    message = attempt(sys.executable, "-c", f"import axsnap.{module}", cwd=tmp_path).stderr.decode()
    assert f"{version} is installed" in message
    assert advice in message
