"""Making zips, 3MFs, PDFs, TIFFs and HEICs."""
import io
import struct
import urllib.parse
import zipfile
import zlib


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def with_directory_field(data, offset, code, value):
    """Changes a field of the last entry in a zip's directory."""
    data = bytearray(data)
    struct.pack_into(code, data, data.rindex(b"PK\1\2") + offset, value)
    return bytes(data)


def model_xml(resources, build=""):
    return (
        '<?xml version="1.0"?>'
        '<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"'
        ' xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"'
        ' xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06">'
        f"<resources>{resources}</resources><build>{build}</build></model>"
    )


def square_object(own="", first="", second="", number=1):
    """Upright, from -1 to 1. Its first triangle is the lower right one."""
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    vertices = "".join(f'<vertex x="{x}" y="0" z="{z}"/>' for x, z in corners)
    return (
        f'<object id="{number}" {own}><mesh><vertices>{vertices}</vertices><triangles>'
        f'<triangle v1="0" v2="1" v3="2" {first}/><triangle v1="0" v2="2" v3="3" {second}/>'
        "</triangles></mesh></object>"
    )


def package_files(resources, build='<item objectid="1"/>', more=None, main="3D/the main.model"):
    relationships = (
        f'<Relationships><Relationship Target="/{urllib.parse.quote(main)}" Id="a" '
        'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
    )
    return {
        "_rels/.rels": relationships,
        main: model_xml(resources, build),
        **(more or {}),
    }


def filled(colour, box="0 0 9999 9999"):
    return f"{' '.join(str(level / 255) for level in colour)} rg {box} re f\n"


def pdf_with_object_stream(objects):
    """As PDF 1.5 allows, every object that is not a stream goes into one compressed stream."""
    out, rows = bytearray(b"%PDF-1.5\n"), [(0, 0, 0)]
    index, packed, count = "", b"", 0

    def add(body):
        rows.append((1, len(out), 0))
        out.extend(b"%d 0 obj\n%s\nendobj\n" % (len(rows) - 1, body))

    def stream(keys, data):
        return f"<<{keys}/Length {len(data)}>>stream\r\n".encode() + data + b"\nendstream"

    for number, body in enumerate(objects, 1):
        if body.endswith(b"endstream"):
            add(body)
        else:
            rows.append((2, len(objects) + 1, count))
            index, packed, count = f"{index}{number} {len(packed)} ", packed + body, count + 1
    keys = f"/Type/ObjStm/N {count}/First {len(index)}/Filter/FlateDecode"
    add(stream(keys, zlib.compress(index.encode() + packed, 9)))
    table_at = len(out)
    table = b"".join(struct.pack(">BIH", *row) for row in [*rows, (1, table_at, 0)])
    add(stream(f"/Type/XRef/W[1 4 2]/Size {len(rows) + 1}/Root 1 0 R", table))
    return bytes(out) + b"startxref\n%d\n%%%%EOF\n" % table_at


def pdf(pages, size=(200, 200), page_keys="", stream_keys="", trailer="", is_packed=False):
    """Each page is given as its drawing commands. page_keys may be a list, with keys for each."""
    count = len(pages)
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(count))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {count}/Kids[{kids}]>>".encode(),
    ]
    for number, commands in enumerate(pages):
        commands = commands.encode() if isinstance(commands, str) else commands
        keys = page_keys if isinstance(page_keys, str) else page_keys[number]
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]"
            f"/Contents {4 + 2 * number} 0 R{keys}>>".encode(),
            f"<</Length {len(commands)}{stream_keys}>>stream\n".encode()
            + commands
            + b"\nendstream",
        ]
    if is_packed:
        return pdf_with_object_stream(objects)
    out, table = bytearray(b"%PDF-1.4\n"), ["0000000000 65535 f \n"]
    for number, body in enumerate(objects, 1):
        table.append(f"{len(out):010} 00000 n \n")
        out += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = f"trailer<</Size {len(table)}/Root 1 0 R{trailer}>>\nstartxref\n{len(out)}\n%%EOF\n"
    return bytes(out) + f"xref\n0 {len(table)}\n{''.join(table)}{end}".encode()


def tiff(fields, blocks, offsets_tag=273, counts_tag=279, is_big=False):
    """fields gives numbers or bytes for each tag, and blocks are its strips or tiles."""
    word = "Q" if is_big else "I"
    size = struct.calcsize(word)
    body = bytearray(b"II+\0\x08\0\0\0" + bytes(8) if is_big else b"II*\0" + bytes(4))
    fields = {**fields, offsets_tag: [], counts_tag: [len(block) for block in blocks]}
    for block in blocks:
        fields[offsets_tag].append(len(body))
        body += block
    entries = b""
    for tag, values in sorted(fields.items()):
        is_bytes = isinstance(values, bytes)
        data = values if is_bytes else struct.pack(f"<{len(values)}I", *values)
        if len(data) > size:
            data, body = struct.pack(f"<{word}", len(body)), body + data
        entries += struct.pack(f"<HH{word}", tag, 1 if is_bytes else 4, len(values))
        entries += data.ljust(size, b"\0")
    struct.pack_into(f"<{word}", body, size, len(body))
    return bytes(body) + struct.pack("<Q" if is_big else "<H", len(fields)) + entries + bytes(size)


def box(kind, *parts):
    return struct.pack(">I", 8 + sum(map(len, parts))) + kind + b"".join(parts)


def body_of(data, kind):
    at = data.index(kind)
    return data[at + 4 : at - 4 + struct.unpack_from(">I", data, at - 4)[0]]


def heic_like(data, code_points=(1, 13, 6), shared_map=None):
    """The picture of another HEIC, in new boxes. With shared_map it is laid out as by iOS 18:
    item 2 is an auxiliary map of that type, which belongs both to the picture (item 1) and to
    its HDR version (item 3)."""
    full, coded = bytes(4), body_of(data, b"mdat")
    items = (1, 2, 3) if shared_map else (1,)
    properties = [box(kind, body_of(data, kind)) for kind in (b"hvcC", b"ispe")]
    properties += [
        box(b"colr", b"nclx", struct.pack(">3HB", *code_points, 0x80)),
        box(b"auxC", full, shared_map or b"", b"\0"),
    ]
    uses = [struct.pack(">H4B", n, 3, 0x81, 2, 0x84 if n == 2 else 3) for n in items]
    names = [box(b"infe", b"\2\0\0", struct.pack(">BHH4sx", n > 1, n, 0, b"hvc1")) for n in items]
    count = struct.pack(">H", len(items))

    def head(start):
        places = (struct.pack(">3H2I", n, 0, 1, start, len(coded)) for n in items)
        return box(b"ftyp", b"heic", full, b"mif1heic") + box(
            b"meta",
            full,
            box(b"hdlr", full, full, b"pict", bytes(13)),
            box(b"pitm", full, b"\0\1"),
            box(b"iinf", full, count, *names),
            box(b"iref", full, box(b"auxl", struct.pack(">4H", 2, 2, 1, 3))) if shared_map else b"",
            box(b"iprp", box(b"ipco", *properties), box(b"ipma", full, b"\0\0", count, *uses)),
            box(b"iloc", full, b"\x44\0", count, *places),
        )

    return head(len(head(0)) + 8) + box(b"mdat", coded)
