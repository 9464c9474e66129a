"""The page in headless Chromium, at a phone's size."""
import base64
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

from program import BUILD, wait_for
from remote import PASSWORD

WIDTH = 360
QUIET = """headless disable-gpu disable-quic no-first-run no-proxy-server disable-sync
    disable-background-networking disable-component-update"""


def open_browser():
    options = webdriver.ChromeOptions()
    for name in QUIET.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{name}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": WIDTH, "height": 740, "pixelRatio": 2}}
    )
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    """Finds things as a screen reader would: by their accessible names."""

    def __init__(self, browser, kmspin, remote):
        self.browser, self.kmspin, self.remote = browser, kmspin, remote
        self.card = kmspin.folder / "card"

    def controls(self):
        script = """return [...document.querySelectorAll('button,input,select,textarea,a,summary')]
            .filter(e => e.checkVisibility())"""
        return self.browser.execute_script(script)

    def use(self, name, act):
        """Calls act on the control of that name. Tries again if the page has replaced it."""

        def attempt():
            try:
                found = [each for each in self.controls() if each.accessible_name.strip() == name]
                return found and (act(found[-1]), True)
            except Exception as error:
                assert "stale" in str(error), error

        wait_for(attempt, name, 30)

    def press(self, name):
        self.use(name, lambda control: control.send_keys(Keys.ENTER))

    def type(self, name, text):
        self.use(name, lambda control: (control.clear(), control.send_keys(text)))

    def choose(self, name, text):
        self.use(name, lambda control: Select(control).select_by_visible_text(text))

    def set_date(self, name, date):
        self.use(
            name,
            lambda control: self.browser.execute_script(
                "arguments[0].value = arguments[1]", control, date
            ),
        )

    def add(self, show, *names):
        self.browser.execute_script("chooser.onclick = (event) => event.preventDefault()")
        self.press(f"Add files to {show}")
        paths = "\n".join(str(self.kmspin.folder / name) for name in names)
        self.browser.find_element("id", "chooser").send_keys(paths)

    def text(self):
        return self.browser.execute_script("return document.body.innerText")

    def wait_for(self, words):
        wait_for(lambda: words in self.text(), words, 30)

    def names(self):
        return self.browser.execute_script(
            "return [...document.querySelectorAll('.file .name')].map(e => e.textContent)"
        )

    def focused(self):
        return self.browser.switch_to.active_element.accessible_name.strip()

    def log_in(self):
        self.type("Password", PASSWORD + Keys.ENTER)
        self.wait_for("Add files")

    def look(self, name):
        """Keeps a screenshot, and checks the width, and the size and name of each control."""
        run = self.browser.execute_script
        assert run("return document.documentElement.scrollWidth") <= WIDTH
        sizes = run(
            "return arguments[0].map(e => e.getBoundingClientRect().height)", self.controls()
        )
        assert min(sizes) >= 44
        tree = self.browser.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
        roles = ("button", "textbox", "combobox", "link", "dialog", "progressbar")
        assert not [
            node
            for node in tree
            if node.get("role", {}).get("value") in roles and not node["name"]["value"]
        ]
        (BUILD / "page").mkdir(exist_ok=True)
        height = run(
            "return document.querySelector('dialog[open]') ? 740 : document.body.scrollHeight"
        )
        whole = {
            "captureBeyondViewport": True,
            "clip": {"x": 0, "y": 0, "width": WIDTH, "height": height, "scale": 1},
        }
        shot = self.browser.execute_cdp_cmd("Page.captureScreenshot", whole if height > 740 else {})
        (BUILD / f"page/{name}.png").write_bytes(base64.b64decode(shot["data"]))
