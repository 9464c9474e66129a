"""Clips that FFmpeg's command line makes from known frames."""
import subprocess
from pathlib import Path

import numpy as np

from program import meddle

# From Debian's forensics-samples-files: 1080p H.264 with sound, and uneven frame times.
PHONE_CLIP = Path("/usr/share/forensics-samples/original-files/movie1/VID_20191220_170832.mp4")

# A converted copy, as flat/clip.h and video/copy.h lay it out: a header, and a record per frame.
COPY_HEADER = np.dtype([("version", "<u4"), ("is_complete", "<u4"), ("source", "V4104")])
COPY_RECORD = np.dtype([("checksum_and_news", "V40"), ("data_bytes", "<u4"), ("is_key", "V4")])

H264 = "-c:v libx264 -crf 8 -preset veryfast"
HEVC = "-c:v libx265 -crf 8 -preset ultrafast -x265-params log-level=none"
VP9 = "-c:v libvpx-vp9 -crf 8 -b:v 0 -cpu-used 8"
AV1 = "-c:v libaom-av1 -crf 8 -cpu-used 8"

BT2020_SHARES = [0.2627, 0.6780, 0.0593]
PATCHES = np.array([[(200, 40, 30), (30, 170, 60)], [(40, 70, 210), (225, 190, 150)]])


def ffmpeg(*arguments, data=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def colours(matrix="bt709", levels="tv", layout="yuv420p", then=""):
    """Options that convert from RGB in this way, and say so in the file."""
    return (
        f"-vf scale=out_color_matrix={matrix}:out_range={levels},format={layout}{then} "
        f"-colorspace {matrix} -color_range {levels}"
    )


def bt2020_planes(frames):
    luma = frames @ BT2020_SHARES
    blue, red = ((frames[..., i] - luma) / (2 - 2 * BT2020_SHARES[i]) for i in (2, 0))
    return np.stack([64 + 876 * luma, 512 + 896 * blue, 512 + 896 * red], 1).round().astype("<u2")


def encode(path, frames, options=f"{H264} {colours()}", fps=10, sound=None):
    """The frames are RGB bytes or, as floats, BT.2020's R'G'B'. sound is a lavfi graph."""
    frames = np.asarray(frames)
    _, height, width, _ = frames.shape
    is_deep = frames.dtype.kind == "f"
    layout = "yuv444p10le" if is_deep else "rgb24"
    data = (bt2020_planes(frames) if is_deep else frames.astype(np.uint8)).tobytes()
    source = f"-f rawvideo -pix_fmt {layout} -s {width}x{height} -r {fps} -i -".split()
    if is_deep:  # or FFmpeg 7 would convert from another matrix
        source[:0] = "-colorspace bt2020nc -color_range tv".split()
    source += ["-f", "lavfi", "-i", sound] if sound else []
    path.parent.mkdir(parents=True, exist_ok=True)
    ffmpeg(*source, *options.split(), path, data=data)
    return path


def patches(width=128, height=72, count=3):
    frame = PATCHES.repeat(height // 2, axis=0).repeat(width // 2, axis=1)
    return [frame] * count


def patches_in(frame):
    """The colours in the middle of a frame's four quarters."""
    height, width, _ = frame.shape
    return frame[height // 4 :: height // 2, width // 4 :: width // 2][:2, :2]


def numbered(numbers, width=128, height=72):
    """Each frame is one grey level, which number_in() turns back into its number."""
    return [np.full((height, width, 3), int(20 + 7 * number)) for number in numbers]


def number_in(frame):
    return round((frame[frame.shape[0] // 2, frame.shape[1] // 2, 1] - 20) / 7)


def frames_of(path, width, height):
    """The luma planes, as FFmpeg decodes them."""
    data = ffmpeg("-i", path, *"-vsync passthrough -f rawvideo -pix_fmt yuv420p -".split())
    planes = np.frombuffer(data, np.uint8).reshape(-1, height * 3 // 2, width)
    return planes[:, :height]


def frames_in_copy(copy):
    """For each frame of a converted copy: where its record ends, and its MPEG-2 data."""
    at = COPY_HEADER.itemsize
    while at < len(copy):
        size = int(np.frombuffer(copy, COPY_RECORD, 1, at)["data_bytes"][0])
        at += COPY_RECORD.itemsize + size
        yield at, copy[at - size : at]


def as_incomplete(copy):
    header = np.frombuffer(copy, COPY_HEADER, 1).copy()
    header["is_complete"] = 0
    return header.tobytes() + copy[COPY_HEADER.itemsize :]


def on_a_slow_board(kmspin, times):
    """The helper's processor time seems so many times as long."""
    kmspin.env.update(meddle(""), MEDDLE_SLOWER=str(times))


def hold_conversions(kmspin):
    """Every clip has to wait for its copy, which gets nowhere until this file is removed."""
    on_a_slow_board(kmspin, 100000)
    kmspin.env["MEDDLE_HOLD_SYNC"] = str(hold := kmspin.folder / kmspin.write("hold", ""))
    return hold
