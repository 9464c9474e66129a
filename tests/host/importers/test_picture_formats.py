"""The rarer forms of picture files: HDR, gamma, JPEG XL, CMYK, and what phones add or leave out."""
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageCms

from containers import heic_like, tiff
from pictures import (
    FOUR,
    deep_png,
    encoded,
    four_colours,
    is_near,
    photo,
    png_chunk,
    quarters,
    to_linear,
)

LIGHT = to_linear(np.asarray(four_colours()) / 255)
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])


def pq(light):
    """By ITU-R BT.2100, with white at 203 nits."""
    root = (light @ TO_BT2020.T * 203 / 10000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * root) / (1 + 18.6875 * root)) ** 78.84375


def hlg(light):
    shown = light @ TO_BT2020.T * 203 / 1000
    scene = shown * (shown @ (0.2627, 0.6780, 0.0593))[..., None] ** (1 / 1.2 - 1)
    high = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)


def run(kmspin, *command):
    subprocess.run(command, cwd=kmspin.folder, check=True, capture_output=True)


def hdr_file(kmspin, kind, light, transfer=16):
    stored = (pq if transfer == 16 else hlg)(light)
    if kind == "png":
        return kmspin.write(
            "a.png", deep_png(stored, png_chunk(b"cICP", bytes([9, transfer, 0, 1])))
        )
    kmspin.write("in.png", deep_png(stored))
    if kind == "jxl":
        rows = np.rint(stored * 65535).astype(">u2")
        kmspin.write("in.ppm", b"P6 %d %d 65535\n" % rows.shape[1::-1] + rows.tobytes())
        space = f"color_space=RGB_D65_202_Rel_{'PeQ' if transfer == 16 else 'HLG'}"
        run(kmspin, "cjxl", "-d", "0", "-x", space, "in.ppm", "a.jxl")
    elif kind == "avif":
        run(
            kmspin,
            "avifenc",
            "-d",
            "10",
            "--cicp",
            f"9/{transfer}/9",
            "--min",
            "0",
            "--max",
            "2",
            "in.png",
            "a.avif",
        )
    else:
        run(
            kmspin,
            "heif-enc",
            "-q",
            "98",
            "-b",
            "10",
            "--matrix_coefficients=6",
            "-o",
            "in.heic",
            "in.png",
        )
        kmspin.write(
            "a.heic", heic_like((kmspin.folder / "in.heic").read_bytes(), (9, transfer, 6))
        )
    return f"a.{kind}"


@pytest.mark.parametrize("transfer", [16, 18], ids=["pq", "hlg"])
@pytest.mark.parametrize("kind", ["png", "heic", "avif", "jxl"])
def test_hdr_that_stays_below_white_keeps_its_colours(kmspin, kind, transfer):
    assert is_near(quarters(kmspin.face(hdr_file(kmspin, kind, LIGHT, transfer))), FOUR, 6)


def test_hdr_highlights_keep_their_steps_and_hue_and_mid_tones_stay(kmspin):
    steps = [[0.18] * 3, [1] * 3, [2] * 3, [5] * 3, [4, 2, 0.4]]
    frame = kmspin.face(hdr_file(kmspin, "png", np.repeat([steps], 50, axis=1)), fit="stretch")
    grey, white, bright, peak, orange = frame[128, 25::51]
    assert (
        is_near(grey, 118, 1)
        and is_near(peak, 255, 1)
        and 225 < white[0] < bright[0] - 5 < peak[0] - 10
    )
    assert to_linear(orange / 255) / to_linear(orange[0] / 255) == pytest.approx(
        [1, 0.5, 0.1], abs=0.02
    )


def gamma(value):
    return png_chunk(b"gAMA", struct.pack(">I", round(1e5 / value)))


P3 = png_chunk(b"cHRM", struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000))
STORED = np.asarray(four_colours()) / 255
PNGS = {
    "linear": deep_png(LIGHT, gamma(1)),
    "linear, with alpha": deep_png(np.dstack([LIGHT, np.ones((64, 64))]), gamma(1)),
    "an old Mac's": deep_png(LIGHT ** (1 / 1.8), gamma(1.8)),
    "2.2, which means sRGB": deep_png(STORED, gamma(2.2)),
    "wider primaries": deep_png(LIGHT @ TO_P3.T, gamma(1) + P3),
    "code points": deep_png(LIGHT @ TO_P3.T, gamma(1.8) + png_chunk(b"cICP", bytes([12, 8, 0, 1]))),
}


@pytest.mark.parametrize("case", PNGS)
def test_a_pngs_own_gamma_and_primaries(kmspin, case):
    assert is_near(quarters(kmspin.face(kmspin.write("a.png", PNGS[case]))), FOUR, 1)


@pytest.mark.parametrize(
    "source, options", [("png", ["-d", "0"]), ("png", ["-d", "0.3"]), ("jpg", [])]
)
def test_jpeg_xl(kmspin, source, options):
    exif = Image.Exif()
    exif[0x0112] = 3 if source == "jpg" else 1
    kmspin.save(
        f"in.{source}", four_colours().rotate(180 * (source == "jpg")), quality=98, exif=exif
    )
    run(kmspin, "cjxl", *options, f"in.{source}", "a.jxl")
    assert is_near(quarters(kmspin.face("a.jxl")), FOUR, 4)
    kmspin.write("cut.jxl", (kmspin.folder / "a.jxl").read_bytes()[:-20])
    assert "cut short" in kmspin.problems("cut.jxl")


def test_a_photo_from_ios_18(kmspin):
    run(kmspin, "heif-enc", "-q", "98", "-o", "plain.heic", kmspin.save("in.png", four_colours()))
    plain = (kmspin.folder / "plain.heic").read_bytes()
    data = heic_like(plain, shared_map=b"urn:com:apple:photo:2020:aux:hdrgainmap")
    assert is_near(quarters(kmspin.face(kmspin.write("a.heic", data))), FOUR, 6)
    assert "cut short" in kmspin.problems(kmspin.write("cut.heic", data[:-20]))

    # The workaround for an old libheif does not cover a photo with transparency.
    kmspin.write("b.heic", heic_like(plain, shared_map=b"urn:mpeg:hevc:2015:auxid:1"))
    release = subprocess.check_output(["pkg-config", "--modversion", "libheif"], text=True)
    is_old = int(release.split(".")[1]) < 18
    assert ("is too old" in kmspin.run("check", "b.heic", status=int(is_old)).stderr) == is_old


NOISE = Image.fromarray(np.random.default_rng(1).integers(0, 256, (64, 96, 3), np.uint8))


@pytest.mark.parametrize(
    "progressive, trailer",
    [(False, b""), (True, b""), (False, b"\0\0\1\x0aImage_UTC_Data\xff\x31SEFT")],
)
def test_a_jpeg_with_every_row_needs_no_end_marker(kmspin, progressive, trailer):
    whole = encoded(NOISE, "jpeg", progressive=progressive)
    expected = kmspin.face(kmspin.write("whole.jpg", whole))
    kmspin.write("card/a.jpg", whole[:-2] + trailer)
    kmspin.run("check", "card")
    assert np.array_equal(kmspin.face("card/a.jpg"), expected)


@pytest.mark.parametrize("padding", [b"", bytes(8), bytes(50000), b"\xff" * 50000], ids=len)
@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_that_lacks_a_little_is_still_refused(kmspin, progressive, padding):
    whole = encoded(NOISE, "jpeg", progressive=progressive)
    end = whole.rindex(b"\xff\xc4") if progressive else len(whole) - 9
    assert "cut short" in kmspin.problems(kmspin.write("a.jpg", whole[:end] + padding))


def ink_profile():
    """A press on which every mix of inks without black prints as mid grey."""
    table = (
        b"mft1"
        + bytes(4)
        + bytes([4, 3, 2, 0])
        + struct.pack(">9i", *np.eye(3, dtype=int).flatten() << 16)
    )
    table += bytes(range(256)) * 4 + bytes([137, 128, 128, 0, 128, 128]) * 8 + bytes(range(256)) * 3
    head = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()[:128])
    head[:24] = struct.pack(">I4x", 144 + len(table)) + b"\2\x10\0\0prtrCMYKLab "
    return bytes(head) + struct.pack(">I4sII", 1, b"A2B0", 144, len(table)) + table


INKS = np.dstack([255 - np.asarray(four_colours()), np.zeros((64, 64))]).astype(np.uint8)
SIZE = {256: [64], 257: [64]}
CMYK = {**SIZE, 258: [8] * 4, 262: [5], 277: [4]}
RGB = {**SIZE, 258: [8] * 3, 262: [2], 277: [3]}
TILES = [
    np.pad(INKS, ((0, 32), (0, 32), (0, 0)))[y : y + 48, x : x + 48].tobytes()
    for y in (0, 48)
    for x in (0, 48)
]
TIFFS = {
    "BigTIFF": tiff(RGB, [four_colours().tobytes()], is_big=True),
    "on its side": tiff({**RGB, 274: [6]}, [four_colours().rotate(90).tobytes()]),
    "upside down": tiff({**RGB, 274: [3]}, [four_colours().rotate(180).tobytes()]),
    "inks": tiff({**CMYK, 278: [40]}, [INKS[:40].tobytes(), INKS[40:].tobytes()]),
    "inks in 16 bits": tiff({**CMYK, 258: [16] * 4}, [(INKS.astype("<u2") * 256).tobytes()]),
    "inks in planes": tiff({**CMYK, 284: [2]}, [INKS[..., ink].tobytes() for ink in range(4)]),
    "inks in tiles": tiff({**CMYK, 322: [48], 323: [48]}, TILES, 324, 325),
}


@pytest.mark.parametrize("case", TIFFS)
def test_tiff(kmspin, case):
    assert is_near(quarters(kmspin.face(kmspin.write("a.tif", TIFFS[case]))), FOUR, 1)


def test_a_tiffs_inks_go_through_its_profile(kmspin):
    name = kmspin.write("a.tif", tiff({**CMYK, 34675: ink_profile()}, [INKS.tobytes()]))
    assert is_near(kmspin.face(name), 128)


@pytest.mark.parametrize(
    "name, data, words",
    [
        ("a.tif", tiff({**RGB, 50706: b"\1\4\0\0"}, [bytes(64 * 64 * 3)]), "camera raw"),
        ("a.NEF", tiff(RGB, [bytes(64 * 64 * 3)]), "camera raw"),
        (
            "a.tif",
            tiff({**RGB, 258: [32] * 3, 339: [3] * 3}, [bytes(64 * 64 * 12)]),
            "a kind of TIFF",
        ),
        ("a.tif", tiff({**RGB, 259: [34712]}, [bytes(99)]), "a kind of TIFF"),
        (
            "a.jpg",
            encoded(NOISE, "jpeg").replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c"),
            "a kind of JPEG",
        ),
    ],
    ids=range(5),
)
def test_a_sound_file_that_cannot_be_shown_is_not_called_damaged(kmspin, name, data, words):
    said = kmspin.problems(kmspin.write(name, data))
    assert words in said and "damaged" not in said


@pytest.mark.parametrize("kind", ["png", "webp", "tiff", "gif", "tga"])
@pytest.mark.parametrize("name", ["a", "corner-logo"])
def test_a_picture_of_which_nothing_can_be_seen_is_a_problem(kmspin, kind, name):
    kmspin.save(f"card/{name}.{kind}", Image.new("RGBA", (30, 20), (200, 0, 0, 0)))
    assert "nothing is visible" in kmspin.problems("card")


@pytest.mark.parametrize(
    "kind, words", [("gif", "frame"), ("png", "frame"), ("webp", "frame"), ("tiff", "page")]
)
def test_without_the_video_package_only_the_first_frame_is_shown(kmspin, kind, words):
    kmspin.remove_video_helper()
    first = four_colours()
    kmspin.save(
        f"card/moving.{kind}", first, save_all=True, append_images=[photo(64, 64)], lossless=True
    )
    kmspin.save(f"card/still.{kind}", first)
    for _ in ("decoded", "cached"):
        *advice, remark, verdict = kmspin.run("check", "card").stdout.splitlines()
        assert ("install the package kmspin-video" in str(advice)) == (kind != "tiff")
        assert (
            f"card/moving.{kind}: only" in remark
            and words in remark
            and verdict == "no problems found"
        )
    assert is_near(quarters(kmspin.face(f"card/moving.{kind}")), FOUR)


@pytest.mark.parametrize("size", [(301, 203), (2051, 1537), (4099, 2300)])
def test_a_lossy_webp_is_the_same_at_any_scale_of_decoding(kmspin, size):
    expected = kmspin.face(kmspin.save("a.bmp", photo(*size)), fit="stretch")
    face = kmspin.face(kmspin.save("a.webp", photo(*size), quality=95, method=0), fit="stretch")
    assert np.abs(face - expected).max() <= 6


def test_a_photo_loads_no_module_and_a_missing_module_names_the_package(kmspin):
    kmspin.remove_video_helper()
    for module in kmspin.folder.glob("bin/kmspin-import-*.so"):
        module.unlink()
    for name in ("card/a.jpg", "card/b.png", "card/c.webp"):
        kmspin.save(name, Image.new("RGB", (8, 8), "red"))
    assert "no problems" in kmspin.run("check", "card").stdout
    said = kmspin.problems(kmspin.save("d.tif", Image.new("RGB", (8, 8))))
    assert "install the package kmspin" in said


@pytest.mark.parametrize("interlace", [0, 1])
def test_a_gifs_frame_lies_at_its_place_on_a_clear_screen(kmspin, interlace):
    picture = photo(40, 37).quantize(200)
    gif = bytearray(encoded(picture, "gif", interlace=interlace))
    expected = kmspin.face(kmspin.save("a.png", picture))
    assert (kmspin.face(kmspin.write("a.gif", bytes(gif))) == expected).all()
    frame = gif.index(b",\0\0\0\0" + struct.pack("<HH", 40, 37))
    struct.pack_into("<HH", gif, frame + 1, 30, 5)
    struct.pack_into("<HH", gif, 6, 64, 64)
    screen = Image.new("RGBA", (64, 64))
    screen.paste(picture.convert("RGB"), (30, 5))
    expected = kmspin.face(kmspin.save("b.png", screen))
    assert (kmspin.face(kmspin.write("b.gif", bytes(gif))) == expected).all()
