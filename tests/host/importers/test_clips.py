"""A clip is upright, in its true shape and colours, and follows its time stamps."""
import struct
import zipfile

import numpy as np
import pytest
from PIL import Image

from clips import AV1, BT2020_SHARES, H264, HEVC, PATCHES, VP9, colours, encode, ffmpeg
from clips import number_in, numbered, patches, patches_in
from pictures import to_linear
from program import FACE_ON

SIZE = (128, 72)
LEVELS = 6


def shown(kmspin, clip, time=0, size=SIZE, **settings):
    return kmspin.render(settings, clip, size=size, time=time)


def numbers_at(kmspin, clip, *times):
    return [number_in(shown(kmspin, clip, time)) for time in times]


@pytest.mark.parametrize(
    "name, options",
    [
        ("a.mp4", f"{H264} {colours('smpte170m')}"),
        ("a.MOV", f"{H264} {colours('bt709', 'pc')}"),
        ("a.mkv", f"{H264} {colours('smpte170m', 'pc', 'yuv444p')}"),
        ("a.mov", f"{HEVC} {colours(layout='yuv420p10le')}"),
        ("a.webm", f"{VP9} {colours()}"),
        ("a.mp4", f"{AV1} {colours('bt709', 'pc', 'yuv420p10le')}"),
    ],
)
def test_each_codec_matrix_range_and_depth_gives_the_true_colours(kmspin, name, options):
    clip = encode(kmspin.folder / name, patches(), options)
    for time in (0, 0.25):
        assert np.abs(patches_in(shown(kmspin, clip, time)) - PATCHES).max() <= LEVELS


def test_a_phones_hdr_is_tone_mapped(kmspin):
    """BT.2408 puts SDR's white at 203 nits. Colours well below that are to keep their look."""
    expected = PATCHES * 2 // 3
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    nits = 203 * to_linear(np.array(patches()) * 2 // 3 / 255) @ np.transpose(to_bt2020)
    luminance = nits @ BT2020_SHARES / 1000
    scene = nits / 1000 / luminance[..., None] ** (0.2 / 1.2)
    above = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    hlg = np.where(scene <= 1 / 12, np.sqrt(3 * scene), above)
    power = (nits / 10000) ** 0.1593017578125
    pq = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    for curve, frames in (("arib-std-b67", hlg), ("smpte2084", pq)):
        options = f"{HEVC} -pix_fmt yuv420p10le -vf setparams=colorspace=bt2020nc"
        options += f":color_primaries=bt2020:color_trc={curve}"
        clip = encode(kmspin.folder / f"{curve}.mov", frames, options)
        assert np.abs(patches_in(shown(kmspin, clip, 0.15)) - expected).max() <= LEVELS, curve


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_rotation_matrix_is_obeyed(kmspin, turns):
    clip = encode(kmspin.folder / "a.mp4", patches())
    stored = clip.read_bytes()
    cos, sin = (round(65536 * function(turns * np.pi / 2)) for function in (np.cos, np.sin))
    at = stored.rindex(b"tkhd") + 44
    clip.write_bytes(stored[:at] + struct.pack(">5i", cos, sin, 0, -sin, cos) + stored[at + 20 :])
    size = SIZE[::-1] if turns % 2 else SIZE
    for time in (0, 0.15):
        found = patches_in(shown(kmspin, clip, time, size))
        assert np.abs(found - np.rot90(PATCHES, -turns)).max() <= LEVELS


def test_pixels_that_are_not_square_and_other_shapes_get_their_true_shape(kmspin):
    options = f"{H264} {colours(then=',setsar=2')}"
    frame = shown(kmspin, encode(kmspin.folder / "wide.mp4", patches(64, 72), options), 0.15)
    assert np.abs(frame[[3, -4]][:, [3, -4]] - PATCHES).max() <= LEVELS
    frame = shown(kmspin, encode(kmspin.folder / "square.mp4", patches(72, 72)), 0.15)
    assert np.abs(patches_in(frame[:, 28:100]) - PATCHES).max() <= LEVELS
    assert frame[:, :26].max() < 70 and frame[:, 102:].max() < 70


def test_frames_follow_uneven_time_stamps_and_a_lone_clip_loops(kmspin):
    uneven = colours(then=r",setpts=N*N/10/TB")  # at 0, 0.1, 0.4, 0.9 and 1.6 seconds
    clip = encode(kmspin.folder / "a.mkv", numbered(range(5)), f"{H264} {uneven} -vsync vfr")
    assert numbers_at(kmspin, clip, 0, 0.39, 0.4, 1.59, 1.65) == [0, 1, 2, 3, 4]
    clip = encode(kmspin.folder / "b.mp4", numbered(range(20)), f"{H264} {colours()} -g 6")
    assert numbers_at(kmspin, clip, 1.99, 2, 1001.35) == [19, 0, 13]


def test_an_edit_list_cuts_off_what_the_owner_trimmed(kmspin):
    whole = encode(kmspin.folder / "whole.mp4", numbered(range(20)))
    ffmpeg("-ss", 0.5, "-i", whole, "-c", "copy", kmspin.folder / "trimmed.mp4")
    assert numbers_at(kmspin, "trimmed.mp4", 0, 1.45, 1.55) == [5, 19, 5]


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.png"])
def test_an_animated_picture_plays(kmspin, name):
    first, *rest = (Image.fromarray(frame.astype(np.uint8)) for frame in numbered([3, 9, 20]))
    options = {"duration": [100, 500, 200], "lossless": True, "loop": 0}
    kmspin.save(name, first, save_all=True, append_images=rest, **options)
    assert numbers_at(kmspin, name, 0, 0.1, 0.59, 0.7, 0.85) == [3, 9, 9, 20, 3]
    assert "no problems" in kmspin.run("check", name).stdout


def test_black_lettering_on_transparency_gets_a_light_backing(kmspin):
    logo = Image.new("RGBA", SIZE)
    logo.paste("black", (40, 20, 88, 52))
    source = ["-loop", 1, "-t", 0.3, "-i", kmspin.folder / kmspin.save("logo.png", logo)]
    ffmpeg(*source, *VP9.split(), "-pix_fmt", "yuva420p", kmspin.folder / "a.webm")
    frame = shown(kmspin, "a.webm", 0.15)
    assert frame[36, 64].max() < 10 and frame[5, 5].min() > 200


@pytest.mark.parametrize("packing", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_clip_plays_from_a_zip(kmspin, packing):
    with zipfile.ZipFile(kmspin.folder / "show.zip", "w", packing) as archive:
        archive.write(encode(kmspin.folder / "a.mp4", numbered(range(10))), "holiday/a.mp4")
    assert numbers_at(kmspin, "show.zip", 0.75) == [7]


def test_it_plays_on_the_faces_of_the_cube(kmspin):
    clip = encode(kmspin.folder / "a.mp4", numbered(range(10), 72, 72))
    for yaw, time in ((0, 0.35), (90, 0.75)):
        frame = kmspin.render({**FACE_ON, "object.yaw": yaw, "object.spin": 0}, clip, time=time)
        assert number_in(frame) == int(time * 10)
    showroom = {"scene.layout": "showroom"}
    early, late = (kmspin.render(showroom, clip, time=time) for time in (0.05, 0.95))
    assert number_in(late) > number_in(early) + 5 and (early[0, 0] == late[0, 0]).all()


def test_a_bad_clip_is_named_with_what_to_do_and_costs_only_itself(kmspin):
    card = kmspin.folder / "card"
    frames = np.random.default_rng(1).integers(0, 255, (20, 72, 128, 3))
    secret = "-encryption_scheme cenc-aes-ctr -encryption_key {0} -encryption_kid {0}"
    for name, options in {
        "cut-early.mp4": "",
        "cut-index-first.mp4": "-movflags faststart",
        "cut-off.webm": VP9,
        "locked.mp4": secret.format("ab" * 16),
        "old.avi": "",
        "odd.mkv": "-c:v ffv1",
    }.items():
        whole = encode(card / name, frames, options).read_bytes()
        if name.startswith("cut"):
            (card / name).write_bytes(whole[: len(whole) // 2])
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", card / "song.mp4")
    encode(card / "long.mkv", numbered(range(6)), fps="1/3600")
    encode(card / "z.mp4", numbered([4, 5]))
    said = {line.split(":")[1].split("/")[-1]: line for line in kmspin.problems(card).splitlines()}
    for name, words in {
        "cut-early.mp4": "copy it again",
        "cut-index-first.mp4": "copy it again",
        "cut-off.webm": "copy it again",
        "locked.mp4": "encrypted",
        "old.avi": "MP4",
        "odd.mkv": "(ffv1)",
        "song.mp4": "no picture",
        "long.mkv": "4 hours",
    }.items():
        assert words in said[name]
    assert "z.mp4" not in said


@pytest.mark.parametrize(
    "name, options",
    [
        ("a.gif", ""),
        ("a.apng", ""),
        ("a.webp", "-lossless 1"),
        ("streamed.webm", f"{VP9} -live 1"),
        ("fragments.mp4", "-movflags frag_keyframe+empty_moov"),
    ],
)
def test_a_clip_that_states_no_length_is_named_wherever_it_is_cut(kmspin, name, options):
    frames = np.random.default_rng(1).integers(0, 255, (4, 72, 128, 3))
    whole = encode(kmspin.folder / "card" / name, frames, options).read_bytes()
    cuts = [f"{tenths}-{name}" for tenths in range(1, 10)]
    for tenths, cut in enumerate(cuts, 1):
        (kmspin.folder / "card" / cut).write_bytes(whole[: len(whole) * tenths // 10 + 77])
    lines = kmspin.problems("card").splitlines()
    named = [line.split(":")[1].split("/")[-1] for line in lines if "copy it again" in line]
    assert sorted(named) == cuts


def test_without_the_package_a_video_names_it_and_an_animation_stands_still(kmspin):
    kmspin.remove_video_helper()
    assert "package kmspin-video" in kmspin.problems(encode(kmspin.folder / "a.mp4", patches()))
    clip = encode(kmspin.folder / "a.gif", numbered([0, 30]), "")
    assert "package kmspin-video" in kmspin.run("check", clip).stdout
    assert number_in(shown(kmspin, clip, 0.15)) < 5
