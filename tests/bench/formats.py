"""What zips and mesh formats cost, and how soon a file over a limit is refused."""
import io
import struct
import zipfile

from containers import package_files, pdf, zipped
from host import cost
from model_costs import import_cost
from models import bumpy_ball, obj, ply, stl
from pictures import encoded, menu, photo
from program import Program
from table import row


def as_3mf(positions, triangles):
    vertices = "".join('<vertex x="%g" y="%g" z="%g"/>' % tuple(point) for point in positions)
    faces = "".join('<triangle v1="%d" v2="%d" v3="%d"/>' % tuple(face) for face in triangles)
    mesh = f"<mesh><vertices>{vertices}</vertices><triangles>{faces}</triangles></mesh>"
    return zipped(package_files(f'<object id="1">{mesh}</object>', main="3D/3dmodel.model"))


def meshes(kmspin):
    writers = {
        "obj": obj,
        "stl": lambda *mesh: stl(*mesh, True),
        "ply": lambda *mesh: ply(*mesh, "binary_little_endian"),
        "3mf": as_3mf,
    }
    for kind, write in writers.items():
        small, _ = import_cost(kmspin, kmspin.write(f"a.{kind}", write(*bumpy_ball(158))))
        large, memory = import_cost(kmspin, kmspin.write(f"a.{kind}", write(*bumpy_ball(500))))
        peer, _ = cost(kmspin, ["assimp", "info", f"a.{kind}"])
        what = f"{kind.upper()} of 1,000,000 triangles"
        row(f"{what}: import time", large, "s", peer, "assimp info", 1)
        row(f"{what}: import memory", memory, "MB", at_most=400)
        row("the same, against 100,000 triangles", large, "s", small, "100,000:")


def album(kmspin):
    picture = encoded(photo(3000, 2000), "jpeg", quality=98)
    seconds = []
    for count in (1, 1000):
        kmspin.write(
            "a.zip", zipped({f"{n}.jpg": picture for n in range(count)}, zipfile.ZIP_STORED)
        )
        seconds.append(cost(kmspin, kmspin.command("check", "a.zip/0.jpg"))[0])
    row("a photo in a zip of 1,000", seconds[1], "s", seconds[0], "in a zip of 1", 1.5)


def full_screen(kmspin):
    """Each peer reads the same file, and writes raw pixels of the same size."""
    lines = (f"BT /F 9 Tf 20 {y} Td ({'Rioja, 6.50 ' * 9}) Tj ET " for y in range(20, 800, 12))
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kmspin.write("page.pdf", pdf(["".join(lines)], (595, 842), font))
    kmspin.save("photo.jpg", menu(4032, 2268), quality=92)
    kmspin.save("slide.png", menu(3840, 2160))
    for name in ("page.pdf", "photo.jpg", "slide.png"):
        peer = f"vipsthumbnail {name} --size 1920x1080 -o peer.v"
        if name.endswith("pdf"):
            peer = f"pdftoppm -singlefile -scale-to 1080 {name} peer"
        seconds, _ = cost(kmspin, kmspin.command("check", name))
        theirs, _ = cost(kmspin, peer.split())
        row(f"{name} at full screen: listing and import", seconds, "s", theirs, peer.split()[0])


def bomb():
    """Four gigabytes of zeros, in 4 MB."""
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(20):
            archive.writestr(f"{number}.bmp", bytes(200 << 20))
    return out.getvalue()


def refusals(kmspin):
    files = {
        "bomb.zip": bomb,
        "100,000 files.zip": lambda: zipped(
            {str(n): "" for n in range(100_000)}, zipfile.ZIP_STORED
        ),
        "10,000 pages.pdf": lambda: pdf([""] * 10_000),
        "11 million faces.obj": lambda: b"f 1 2 3\n" * 11_000_000,
        "11 million faces.stl": lambda: bytes(80) + struct.pack("<I", 11_000_000),
        "2 million tags.svg": lambda: "<svg>" + "<g/>" * 2_000_000 + "</svg>",
    }
    for name, make in files.items():
        seconds, memory = cost(
            kmspin, kmspin.command("check", kmspin.write(name, make())), status=1
        )
        row(f"refusing {name}: time", seconds, "s", at_most=1)
        row(f"refusing {name}: memory", memory, "MB")


def formats(folder):
    kmspin = Program(folder)
    meshes(kmspin)
    album(kmspin)
    full_screen(kmspin)
    refusals(kmspin)
