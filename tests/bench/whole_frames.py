"""What a 1080p frame asks of the boards' GL drivers. These are counts, and not frame rates."""
import functools

from program import Program
from shim import (
    DRIVERS,
    FRAME_BYTES,
    MB,
    SCENES,
    SMALL_BOARDS_CMA,
    VC4_BINNER_BYTES,
    play_in_software,
    play_on,
    write_scenes,
)
from table import row


def shader_cycles(frame, drawn):
    """Counts one cycle for each instruction, and assumes that there is no vertex cache."""
    assert len(frame.draws) == len(drawn.draws)
    return sum(
        draw.indices * draw.vertex_cost + real.fragments * draw.fragment_cost
        for draw, real in zip(frame.draws, drawn.draws)
    )


def whole_frames(folder):
    kmspin = Program(folder)
    write_scenes(kmspin)
    in_software = functools.cache(lambda name, scene: play_in_software(name, kmspin, scene))
    for what, scene in SCENES.items():
        for driver in DRIVERS:
            print(f"  {what}, on {driver}; the highest figures of any frame")
            run = play_on(driver, kmspin, scene)
            frames = run.frames[1:]  # the first frame also uploads
            peak = max(frame.peak for frame in run.frames) / MB
            if driver == "vc4":
                peak += VC4_BINNER_BYTES / MB
                row("  GPU memory", peak, "MB", SMALL_BOARDS_CMA / MB, "CMA", 0.75)
            else:
                row("  GPU memory", peak, "MB")
            row("  draw calls", max(len(frame.draws) for frame in frames))
            moved = max(frame.moved for frame in frames) / MB
            most = None if scene.content else 1.5
            row("  bytes moved", moved, "MB", FRAME_BYTES / MB, "one frame", most)
            drawn = {frame.seconds: frame for frame in in_software(run.renderer, scene).frames}
            cycles = (shader_cycles(f, drawn[f.seconds]) for f in frames if f.seconds in drawn)
            row("  shader cycles", max(cycles) / 1e6, "M")
            row("  errors and warnings", len(run.complaints), at_most=0)
