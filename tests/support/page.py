"""The page in headless Chromium, at a phone's size, used with a finger."""
import base64
import os
import shutil
import time

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

from program import BUILD, wait_for
from remote import PASSWORD

WIDTH, HEIGHT = 360, 740
QUIET = """headless disable-gpu disable-quic no-first-run no-proxy-server disable-sync
    disable-background-networking disable-component-update lang=en-GB"""

# The controls of the dialog in front, or else of the page.
CONTROLS = """
const front = document.querySelector('#log-in[open]')
    ?? [...document.querySelectorAll('dialog[open]')].at(-1) ?? document;
const controls = [...front.querySelectorAll('button,input,select,textarea,a,summary')]
    .filter(e => e.checkVisibility());
"""
# A control's name, or its first line, as in a tile or a card.
NAMED = (
    CONTROLS
    + """
const nameOf = e => e.ariaLabel
    ?? document.getElementById(e.getAttribute('aria-labelledby'))?.textContent
    ?? (e.labels?.[0]?.querySelector('span') ?? e.labels?.[0]
        ?? e.querySelector('.name, h3, strong') ?? e).textContent;
return controls.filter(e => nameOf(e).trim() == arguments[0] && e.ariaBusy != 'true');
"""
)


def open_browser():
    """It has no exception for the board's certificate."""
    options = webdriver.ChromeOptions()
    for name in QUIET.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{name}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    browser.execute_cdp_cmd("Emulation.setLocaleOverride", {"locale": "en-GB"})
    return browser


class Page:
    """Finds things as an owner would: by their names."""

    def __init__(self, browser, kmspin, origin):
        self.browser, self.kmspin, self.origin = browser, kmspin, origin
        self.run, self.command = browser.execute_script, browser.execute_cdp_cmd
        self.last_tap = (0, 0, 0)
        self.emulate()

    def emulate(self, width=WIDTH, scheme="light", font_px=16, zone="UTC"):
        self.width = width
        metrics = {"width": width, "height": HEIGHT, "deviceScaleFactor": 2, "mobile": True}
        self.command("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.command("Emulation.setEmulatedMedia", media)
        self.command("Emulation.setTimezoneOverride", {"timezoneId": zone})
        self.run("document.documentElement.style.fontSize = arguments[0] + 'px'", font_px)

    def open(self):
        """Goes through the certificate warning, unless the browser has accepted this key."""
        self.browser.get(self.origin)
        self.was_warned = "not private" in self.text()
        if self.was_warned:
            self.browser.find_element("id", "details-button").click()
            self.run("document.getElementById('proceed-link').click()")
        self.wait_for("Change what this screen shows")
        return self

    def log_in(self):
        self.type("Password", PASSWORD + Keys.ENTER)
        wait_for(lambda: self.find("Password") == [] and self.run(CONTROLS + "return controls"), "")
        return self

    def errors(self):
        """What the page's scripts have complained of since the last call."""
        said = [entry["message"] for entry in self.browser.get_log("browser")]
        return [line for line in said if "Failed to load resource" not in line]

    def find(self, name):
        return self.run(NAMED, name)

    def use(self, name, act, which=-1):
        """Calls act on the control of that name. Tries again if the page has replaced it."""

        def attempt():
            try:
                found = self.find(name)
                return found and [act(found[which])]
            except StaleElementReferenceException:
                return None

        return wait_for(attempt, name, 30)[0]

    def middle(self, name, which=-1):
        """Scrolls to the control, and fails if anything covers it."""
        script = """const e = arguments[0]; e.scrollIntoView({block: 'center'});
            const box = e.getBoundingClientRect();
            const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
            return e.contains(document.elementFromPoint(x, y)) && [x, y]"""
        return wait_for(
            lambda: self.use(name, lambda control: self.run(script, control), which),
            f"{name} to be uncovered",
            30,
        )

    def touch(self, kind, *point):
        points = [{"x": point[0], "y": point[1]}] if point else []
        self.command("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def tap(self, name, times=1, which=-1):
        x, y = self.middle(name, which)
        last_x, last_y, last_s = self.last_tap
        if abs(x - last_x) + abs(y - last_y) < 50:  # or it would be a double tap
            time.sleep(max(0, last_s + 0.55 - time.monotonic()))
            x, y = self.middle(name, which)
        start = time.time()
        for count in range(times):
            # The events carry their own times, so that a busy machine cannot part them.
            moment = start + 0.15 * count
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points, "timestamp": moment}
                self.command("Input.dispatchTouchEvent", event)
            time.sleep(0.15 if times > 1 else 0.03)
        self.last_tap = (x, y, time.monotonic())

    def taps(self, *names):
        for name in names:
            self.tap(name)

    def slide(self, start, end):
        for step in range(1, 11):
            self.touch("touchMove", *(a + (b - a) * step / 10 for a, b in zip(start, end)))
            time.sleep(0.06)

    def drag(self, start, end, until=None, find_last=None):
        """Rests a finger on start, and moves it to end, where it may wait for scrolling."""
        self.touch("touchStart", *start)
        wait_for(lambda: self.run("return document.querySelector('.sortable-chosen')"), "the grip")
        self.slide(start, end)
        if until:
            wait_for(until, "the page to scroll", 30)
            self.slide(end, find_last())
        time.sleep(0.3)
        self.touch("touchEnd")

    def press(self, name, *keys):
        self.use(name, lambda control: control.send_keys(*keys or Keys.ENTER))

    def type(self, name, text):
        self.press(name, Keys.CONTROL + "a" + Keys.NULL + Keys.DELETE + text)

    def value(self, name, which=-1):
        return self.use(name, lambda control: control.get_property("value"), which)

    def choose(self, name, text):
        script = "arguments[0].dispatchEvent(new Event('input', {bubbles: true}))"
        self.use(name, lambda menu: Select(menu).select_by_visible_text(text))
        self.use(name, lambda menu: self.run(script, menu))

    def pick(self, name, value, which=-1):
        """For a date, a time or a colour, whose pickers belong to the phone."""
        script = """arguments[0].value = arguments[1];
            arguments[0].dispatchEvent(new Event('input', {bubbles: true}))"""
        self.use(name, lambda control: self.run(script, control, value), which)

    def send(self, name, *files):
        """Taps the control, and gives these files to the chooser that it opens."""
        self.run("chooser.onclick = (event) => { event.preventDefault(); window.opened = true }")
        self.tap(name)
        wait_for(lambda: self.run("return window.opened && delete window.opened"), "the chooser")
        paths = "\n".join(str(self.kmspin.folder / each) for each in files)
        self.browser.find_element("id", "chooser").send_keys(paths)

    def text(self):
        return self.run("return document.body.innerText")

    def wait_for(self, words):
        try:
            wait_for(lambda: words in self.text(), words, 30)
        except AssertionError:
            raise AssertionError(f"{words!r} is not in {self.text()!r}") from None

    def settle(self):
        """Waits until the board has made every change, and the pictures in view have come."""
        script = """return working.hidden && uploads.hidden
            && !document.querySelector('[aria-busy]')
            && ![...document.querySelectorAll('.loading')].some(e => {
                const box = e.getBoundingClientRect();
                return box.height && box.top < innerHeight && box.bottom > 0 })"""
        wait_for(lambda: self.run(script), "the page to settle")

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def names(self):
        return self.texts("#view .tile .name")

    def states(self):
        return dict(zip(self.texts(".card h3"), self.texts(".card .badge")))

    def days(self):
        return self.browser.find_elements("class name", "day")

    def colour(self, selector):
        """Of the middle of a picture. It is black until the picture has loaded."""
        script = """const image = document.querySelector(arguments[0]);
            const pen = document.createElement('canvas').getContext('2d');
            if (image?.naturalWidth) pen.drawImage(image, 0, 0, 9, 9);
            return [...pen.getImageData(4, 4, 1, 1).data].slice(0, 3)"""
        return self.run(script, selector)

    def focused(self):
        return self.browser.switch_to.active_element.accessible_name.strip()

    def photograph(self):
        return base64.b64decode(self.command("Page.captureScreenshot", {})["data"])

    def look(self, name):
        """Keeps a screenshot, and checks the width, and the size and name of each control."""
        self.settle()
        (BUILD / "page").mkdir(exist_ok=True)
        (BUILD / f"page/{name}.png").write_bytes(self.photograph())
        too_wide = """return [document.documentElement, ...document.querySelectorAll('.body, .bar')]
            .filter(e => e.scrollWidth > Math.min(e.clientWidth + 1, arguments[0]))
            .map(e => e.innerText)"""
        assert self.run(too_wide, self.width) == [], name
        small = """return controls.map(e => e.closest('label') ?? e)
            .filter(e => e.getBoundingClientRect().height < 43.5).map(e => e.outerHTML)"""
        assert self.run(CONTROLS + small) == [], name
        tree = self.command("Accessibility.getFullAXTree", {})["nodes"]
        roles = "button textbox combobox link dialog progressbar switch checkbox".split()
        assert not [
            node
            for node in tree
            if node.get("role", {}).get("value") in roles and not node["name"]["value"]
        ], name
