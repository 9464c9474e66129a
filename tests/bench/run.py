"""Measures kmspin and comparable programs in one run. docs/performance.md explains each figure."""
import sys
import tempfile
from pathlib import Path

import footprint
import formats
import full_cache
import history
import host
import in_guest
import model_costs
import page_costs
import power_on
import recovery
import survey
import video
import whole_frames

SECTIONS = {
    "shaders": host.shaders,
    "whole-frames": whole_frames.whole_frames,
    "pictures": host.pictures,
    "materials": model_costs.materials,
    "models": model_costs.models,
    "formats": formats.formats,
    "imports": survey.imports,
    "commands": survey.commands,
    "requests": survey.requests,
    "deliveries": survey.deliveries,
    "full-cache": full_cache.full_cache,
    "changes": host.changes,
    "shader-edits": host.shader_edits,
    "upload-memory": host.upload_memory,
    "history": history.history,
    "page": page_costs.page,
    "page-frames": page_costs.page_frames,
    "start": in_guest.start,
    "frames": in_guest.frames,
    "rest": in_guest.rest,
    "animation": in_guest.animation,
    "instruments": in_guest.instruments,
    "video": video.video,
    "video-memory": video.video_memory,
    "boot": in_guest.boot,
    "power-on": power_on.power_on,
    "content": in_guest.content,
    "album": in_guest.album,
    "upload": in_guest.upload,
    "footprint": footprint.footprint,
    "download": footprint.download,
    "faults": recovery.faults,
}


def main(names):
    if not set(names) <= set(SECTIONS):
        sys.exit(f"The sections are: {' '.join(SECTIONS)}")
    for name in names or SECTIONS:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            SECTIONS[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
