"""An SVG is drawn as a browser would draw it, or what is lost is named."""
import base64
import gzip
import io
import shutil
import urllib.parse

import numpy as np
import pytest
from PIL import Image

from pictures import FOUR, RED, encoded, four_colours, is_near, quarters

NAMESPACE = 'xmlns="http://www.w3.org/2000/svg"'
SQUARES = "".join(
    f'<rect x="{number % 2 * 50}" y="{number // 2 * 50}" width="50" height="50"'
    f' fill="rgb{colour}"/>'
    for number, colour in enumerate(FOUR)
)
WHOLE = 'width="100" height="100"'


def svg(body, root='viewBox="0 0 100 100"'):
    return f"<svg {NAMESPACE} {root}>{body}</svg>"


def image(data, kind="image/png", size=WHOLE):
    return f'<image {size} href="data:{kind};base64,{base64.encodebytes(data).decode()}"/>'


def turned_jpeg():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(four_colours().rotate(90), "jpeg", exif=exif, quality=98)


PNG = encoded(four_colours(), "png")
ENTITIES = (
    "<!DOCTYPE svg [<!ENTITY ns \"http://www.w3.org/2000/svg\"><!ENTITY all '%s'>]>" % SQUARES
)
FOUR_COLOURS = {
    "no size": svg(SQUARES, ""),
    "no size, far from the origin": svg(
        f'<g transform="translate(4000 -900) scale(30)">{SQUARES}</g>', 'width="100%"'
    ),
    "no namespace": f'<svg viewBox="0 0 100 100">{SQUARES}</svg>',
    "a prefix": svg(SQUARES)
    .replace("xmlns", "xmlns:s")
    .replace("<", "<s:")
    .replace("<s:/", "</s:"),
    "a relative namespace": svg('<x xmlns="ns_sfw;"/>' + SQUARES),
    "undeclared prefixes": svg(
        f'<sodipodi:view/><defs><g id="a">{SQUARES}</g></defs><use i:x="1" xlink:href="#a"/>'
    ),
    "a long comment": f'\n<?xml version="1.0"?><!--{"licence <html> " * 900}-->{svg(SQUARES)}',
    "UTF-16": ('<?xml version="1.0" encoding="UTF-16"?>' + svg(SQUARES)).encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + svg(SQUARES)).encode("utf-16-be"),
    "Latin-1": (
        '<?xml version="1.0" encoding="iso-8859-1"?>' + svg("<title>\xe9</title>" + SQUARES)
    ).encode("latin-1"),
    "gzip": gzip.compress(svg(SQUARES).encode()),
    "entities": ENTITIES + '<svg xmlns="&ns;" viewBox="0 0 100 100">&all;</svg>',
    "a switch": svg(f"<switch><foreignObject><p>No</p></foreignObject><g>{SQUARES}</g></switch>"),
    "a PNG under a wrong type": svg(image(PNG, "img/png")),
    "a WebP": svg(image(encoded(four_colours(), "webp", lossless=True), "image/webp")),
    "a turned JPEG": svg(image(turned_jpeg(), "image/jpeg")),
    "a picture with no size": svg(
        image(encoded(four_colours(2000), "png"), size=""), 'viewBox="0 0 2000 2000"'
    ),
    "an SVG": svg(f'<image {WHOLE} href="data:image/svg+xml,{urllib.parse.quote(svg(SQUARES))}"/>'),
    "what is harmless": svg(
        "<style>.unused{fill:var(--no)} @media (prefers-color-scheme:dark){rect{fill:#000}}</style>"
        '<flowRoot><flowPara/></flowRoot><text display="none" font-family="Absent">a</text>'
        f'<g transform-origin="center" font-family="Absent">{SQUARES}</g>'
    ),
}


@pytest.mark.parametrize("case", FOUR_COLOURS)
def test_as_editors_save_it(kmspin, case):
    kmspin.run("check", kmspin.write("a.svg", FOUR_COLOURS[case]))
    assert is_near(quarters(kmspin.face("a.svg")), FOUR)


def test_a_poster_with_a_photo_of_over_10_mb(kmspin):
    out = io.BytesIO()
    four_colours(2000).save(out, "png", compress_level=0)
    assert out.tell() > 11e6
    assert is_near(quarters(kmspin.face(kmspin.write("a.svg", svg(image(out.getvalue()))))), FOUR)


@pytest.mark.parametrize(
    "body, root",
    [
        (
            f"<style>:root{{--a:#dc1e1e}} /* b */ g > rect{{fill:var(--a)}}</style>"
            f"<g><rect {WHOLE}/></g>",
            "",
        ),
        (f'<rect {WHOLE} fill="var(--fill-0, rgb(220,30,30))"/>', ""),
        (
            f'<g style="--a: var(--b)"><rect {WHOLE} style="fill:var(--a,blue)"/></g>',
            'style="--b:#dc1e1e"',
        ),
        (
            f"<style>.a{{--c:blue}} #b{{--c:#dc1e1e}} rect.a{{fill:var(--c)}}</style>"
            f"<rect class='x a' id='b' {WHOLE}/>",
            "",
        ),
        (f'<rect {WHOLE} style="fill:#dc1e1e;fill:color(display-p3 0.79 0.2 0.17)"/>', ""),
        ('<rect width="1" height="1"/>', 'style="background-color:#dc1e1e"'),
    ],
)
def test_css_that_makes_it_red(kmspin, body, root):
    kmspin.run("check", kmspin.write("a.svg", svg(body, f'viewBox="0 0 100 100" {root}')))
    assert is_near(quarters(kmspin.face("a.svg")), RED)


# Each would cover the top left with something other than red. A newer librsvg may draw it.
COVER = 'width="50" height="50"'
DRAWN_OR_NAMED = {
    "textPath": '<path id="p" d="M0 48h99"/>'
    '<text font-size="150"><textPath href="#p">\u2588</textPath></text>',
    "transform-origin": f'<rect x="50" y="50" {COVER} transform="rotate(180)"'
    ' transform-origin="50 50"/>',
    "translate": f'<style>.a{{translate:-50px}}</style><rect class="a" x="50" {COVER}/>',
    "oklch(": f'<g fill="none"><rect {COVER} fill="oklch(0.5 0.1 200)"/></g>',
    "dominant-baseline": '<text y="-20" font-size="150" dominant-baseline="hanging">'
    "\u2588</text>",
}


@pytest.mark.parametrize("name", DRAWN_OR_NAMED)
def test_it_is_named_if_and_only_if_it_is_not_drawn(kmspin, name):
    kmspin.write("a.svg", svg(SQUARES + DRAWN_OR_NAMED[name]))
    is_drawn = not is_near(quarters(kmspin.face("a.svg"))[0], RED)
    assert (name in kmspin.run("check", "a.svg", status=int(not is_drawn)).stderr) != is_drawn


NAMED = {
    "foreignObject": '<foreignObject><p xmlns="urn:xhtml">Open</p></foreignObject>',
    "flowRoot": "<flowRoot><flowPara>Open</flowPara></flowRoot>",
    "meshgradient": "<defs><meshgradient/></defs>",
    "var(--absent)": '<rect fill="var(--absent)"/>',
    "var(--a)": '<rect style="--a:var(--a)var(--a);fill:var(--a)"/>',
    "calc()": '<rect style="stroke-width:calc(1px + 2px)"/>',
    '"Lobster Two" is missing': "<text font-family=\"'Lobster Two', cursive\">a</text>",
    '"Brand" is missing': "<style>.a{font:bold 9px/1 Brand}</style>"
    "<g class='a'><text><tspan>a</tspan></text></g>",
    "all the characters": "<text>\U0010fff0</text>",
    "only during its animation": '<g opacity="0"><set attributeName="opacity" to="1"/></g>',
    "embedded picture (image/png) is left out: the file is cut short": image(PNG[:-40]),
    "embedded picture (image/x-emf)": image(b"\1\0\0\0 EMF", "image/x-emf"),
    '"absent.png" is left out': '<image href="absent.png"/>',
}


@pytest.mark.parametrize("words", NAMED)
def test_what_is_lost_is_named_and_the_rest_is_shown(kmspin, words):
    (line,) = kmspin.problems(kmspin.write("a.svg", svg(SQUARES + NAMED[words]))).splitlines()
    assert "a.svg" in line and words in line
    assert is_near(quarters(kmspin.face("a.svg")), FOUR)


@pytest.mark.parametrize("family", ["sans-serif", "dejavu serif", "Absent, DejaVu Sans, serif"])
def test_a_font_that_is_there_is_no_problem(kmspin, family):
    kmspin.run("check", kmspin.write("a.svg", svg(f'<text y="50" font-family="{family}">a</text>')))


def test_a_font_file_beside_it_is_used(kmspin):
    name = kmspin.write(
        "art/a.svg", svg('<text y="80" font-size="90" font-family="ShopFnt">iii</text>')
    )
    assert "ShopFnt" in kmspin.problems(name)
    before = kmspin.face(name)
    font = shutil.copy(
        "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf", kmspin.folder / "art/a.ttf"
    )
    for code in ("ascii", "utf-16-be"):
        font.write_bytes(
            font.read_bytes().replace(
                "DejaVu Sans Mono".encode(code), "ShopFnt".ljust(16).encode(code)
            )
        )
    kmspin.run("check", name)
    assert np.abs(kmspin.face(name) - before).max() > 100


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    "text, words",
    [
        (
            svg("<style>g{opacity:0;animation:a 1s}</style><g>%s</g>" % SQUARES),
            "nothing is visible",
        ),
        (f'<!DOCTYPE svg [<!ENTITY e0 "ha">{LAUGHS}]>' + svg("<text>&e12;</text>"), "entities"),
        (
            f'<!DOCTYPE svg [<!ENTITY a "{"a" * 99999}">]>' + svg(f"<desc>{'&a;' * 9999}</desc>"),
            "entities",
        ),
        (svg("<g>" * 300 + SQUARES + "</g>" * 300), "256 levels"),
        (svg("<g/>" * 1_000_001), "a million tags"),
        (gzip.compress(svg(" " * (65 << 20)).encode(), 1), "64 MB"),
        ('<?xml version="1.0"?><!--' + "x" * 5000 + "--><plist/>", "not SVG"),
    ],
    ids=range(7),
)
def test_a_refusal_that_is_not_for_damage(kmspin, text, words):
    said = kmspin.problems(kmspin.write("a.svg", text))
    assert words in said and "damaged" not in said


def test_an_entity_cannot_read_a_file(kmspin):
    kmspin.write("secret.xml", f'<rect {NAMESPACE} {WHOLE} fill="#000"/>')
    head = f'<!DOCTYPE svg [<!ENTITY a SYSTEM "file://{kmspin.folder}/secret.xml">]>'
    assert is_near(
        quarters(kmspin.face(kmspin.write("art/a.svg", head + svg(SQUARES + "&a;")))), FOUR
    )
