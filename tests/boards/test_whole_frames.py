"""kmspin's own renderer on the boards' GL drivers, at 1080p."""
import pytest

from program import Program
from shim import (
    DRIVERS,
    FRAME_BYTES,
    SCENES,
    SMALL_BOARDS_CMA,
    VC4_BINNER_BYTES,
    play_on,
    write_scenes,
)


@pytest.fixture(scope="module")
def with_scenes(tmp_path_factory):
    kmspin = Program(tmp_path_factory.mktemp("scenes"))
    write_scenes(kmspin)
    return kmspin


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize("driver", DRIVERS)
def test_no_error_fallback_or_stall_and_room_to_spare(with_scenes, driver, name):
    run = play_on(driver, with_scenes, SCENES[name])
    # vc4 reads one shader's picture back in most frames; see docs/performance.md.
    reloads = run.complaints.count("reload") if name == "shaders" else 0
    assert len(run.complaints) == reloads <= len(run.frames), run.complaints
    assert len(run.frames) >= 5
    for frame in run.frames:
        assert frame.moved >= FRAME_BYTES and frame.peak >= FRAME_BYTES
        # lima links a shader that it cannot compile, and then only has no count for it. Nor is
        # there a second count for the vertex shader that the flat quads share.
        assert frame.draws and all(draw.fragment_cost for draw in frame.draws)
        assert all(draw.vertex_cost for draw in frame.draws if draw.indices > 4)
    for frame in run.frames[1:] if name != "fades" else []:  # a fade blends in another way
        assert not frame.compiled & {draw.program for draw in frame.draws if draw.indices > 1000}
        assert frame.uploaded == 0
    if driver == "vc4":
        assert max(frame.peak for frame in run.frames) + VC4_BINNER_BYTES <= 0.75 * SMALL_BOARDS_CMA
        # Each of up to three shaders in view has a job, and the reload adds one more.
        assert {frame.jobs for frame in run.frames} <= ({2, 3, 4, 5} if name == "shaders" else {1})
    if name == "the default cube":
        assert max(frame.moved for frame in run.frames[1:]) <= 1.5 * FRAME_BYTES
