"""What models cost: their shaders, and their imports."""
from animations import arm
from cross import MODEL_BUDGETS, compile_on, model_shaders
from host import cost
from materials import LAYERS, ball, fully_mapped, material, with_sun
from models import bumpy_ball, glb, mesh_gltf
from program import SAMPLES, Program
from table import row

BUDGET = ("--root=/", "--triangles=100000", "--texture-mb=96")


def materials(folder):
    models = {
        "fully mapped": fully_mapped(),
        "with no maps": ball(material()),
        **{f"fully mapped, {name}": fully_mapped(**{name: LAYERS[name]}) for name in LAYERS},
        "fully mapped, two-sided": fully_mapped(doubleSided=True),
        "fully mapped, sun": with_sun(fully_mapped()),
    }
    for detail, budgets in MODEL_BUDGETS.items():
        for what, gltf in models.items():
            passes = model_shaders(Program(folder), gltf, {"material.detail": detail})
            for driver, most in budgets.items():
                count = sum(compile_on(driver, sources) for sources in passes)
                most = most if what == "fully mapped" else None
                row(f"{detail} on {driver}, {what}", count, "instr", at_most=most)


def import_cost(kmspin, name):
    """Runs only kmspin-import, because "check" would add the start of a GL driver."""
    helper = kmspin.path.with_name("kmspin-import")
    options = [*BUDGET, "--width=2048", "--deformed=100000"]
    return cost(kmspin, [helper, *options, "--", "model", name])


def growth(kmspin, what, sizes):
    costs = []
    for name, gltf in sizes.items():
        costs.append(import_cost(kmspin, kmspin.write("a.glb", glb(gltf))))
        row(f"GLB of {name} {what}: import time", costs[-1][0], "s")
        row(f"GLB of {name} {what}: import memory", costs[-1][1], "MB", at_most=400)
    row("growth in time", costs[1][0], "s", costs[0][0], "from", 12)
    row("growth in memory", costs[1][1], "MB", costs[0][1], "from", 12)


def bottle(kmspin):
    path = SAMPLES.parent / "studio/models/WaterBottle.glb"
    if path.exists():
        row("the water bottle: import time", import_cost(kmspin, path)[0], "s")


def models(folder):
    kmspin = Program(folder)
    growth(kmspin, "key frames", {f"{keys:,}": arm(keys=keys) for keys in (70_000, 700_000)})
    growth(kmspin, "skinned triangles", {"100,000": arm(500, 100), "1,000,000": arm(2500, 200)})
    balls = {"200,000": 224, "2,000,000": 707}
    growth(kmspin, "triangles", {name: mesh_gltf(*bumpy_ball(balls[name])) for name in balls})
    kmspin.run("check", "a.glb")
    row(
        "cached load, with the start of a GL driver",
        cost(kmspin, kmspin.command("check", "a.glb"), cached=True)[0],
        "s",
        cost(kmspin, ["assimp", "info", "a.glb"])[0],
        "assimp info",
        0.1,
    )
    studio = [kmspin.path.with_name("kmspin-import"), "--exposure=1000", "--color=16777215"]
    row("the studio, once for all models", cost(kmspin, [*studio, "--", "environment", ""])[0], "s")
    bottle(kmspin)
