"""usage: packages.py ROOT UNUSED-LIST PATTERN...

Cuts an unpacked system down to the packages that match a pattern and the libraries that they link.
Records the kept packages in the system's dpkg status file, and prints their versions and licences.
"""
import fnmatch
import logging
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from debian import copyright as dep5
from debian.deb822 import Deb822


@dataclass
class Package:
    control: Deb822
    files: list[Path]  # only regular files

    @property
    def name(self) -> str:
        return str(self.control["Package"])


def control_file(deb: Path, name: str) -> str:
    """The text of a package's control file, or "" if it has no file of that name."""
    command = ["dpkg-deb", "--info", str(deb), name]
    return subprocess.run(command, capture_output=True, text=True).stdout


def read_package(deb: Path, root: Path) -> Package:
    names = re.findall(r"(?m)^\w{32}  (.*)", control_file(deb, "md5sums"))
    names += re.findall(r"(?m)^/(.*)", control_file(deb, "conffiles"))
    return Package(Deb822(control_file(deb, "control")), [root / name for name in names])


def read_libraries(root: Path) -> tuple[dict[str, Path], dict[Path, list[str]]]:
    """Where each library is, by its soname; and the sonames that each file links."""
    command = ["scanelf", "--recursive", "--symlink", "--nobanner", "--format=%F;%S;%n", str(root)]
    homes, links = {}, {}
    for line in subprocess.check_output(command, text=True).splitlines():
        path, soname, needed = line.strip().rsplit(";", 2)
        homes[soname] = Path(path)
        links[Path(path)] = needed.split(",") if needed else []
    return homes, links


def licence_file(package: Package, root: Path) -> Path:
    """The copyright file, which may be a link into another package."""
    return (root / "usr/share/doc" / package.name / "copyright").resolve()


def choose(packages: list[Package], patterns: list[str], root: Path) -> list[Package]:
    owners = {path: package for package in packages for path in package.files}
    homes, links = read_libraries(root)
    waiting = [p for p in packages if any(fnmatch.fnmatch(p.name, each) for each in patterns)]
    chosen: dict[str, Package] = {}
    while waiting:
        package = waiting.pop()
        if package.name in chosen:
            continue
        chosen[package.name] = package
        waiting.append(owners.get(licence_file(package, root), package))
        for path in package.files:
            waiting += [owners[homes[soname]] for soname in links.get(path, [])]
    return [chosen[name] for name in sorted(chosen)]


def remove(files: set[Path], root: Path) -> None:
    """Removes the files, and any symbolic links to them."""
    doomed = [path for path in root.rglob("*") if path.is_symlink() and path.resolve() in files]
    for path in [*files, *doomed]:
        path.unlink(missing_ok=True)


def licences_of(package: Package, root: Path) -> str:
    path = licence_file(package, root)
    text = path.read_text(errors="replace")
    try:
        paragraphs = dep5.Copyright(text.splitlines(), strict=False).all_files_paragraphs()
        names = [paragraph["License"].partition("\n")[0] for paragraph in paragraphs]
    except (
        dep5.Error,
        KeyError,
        ValueError,
    ):  # the file is free text, which refers to the common licences by their paths
        names = re.findall(r"common-licenses/([\w.-]*\w)", text)
    return "; ".join(dict.fromkeys(names)) or "see its copyright file"


def print_list(packages: list[Package], root: Path) -> None:
    print("# The full terms are in the system's /usr/share/doc/PACKAGE/copyright, and Debian")
    print("# publishes the source of each. Only part of some packages is on the image.")
    print("# Package\tVersion\tSource package\tLicences")
    for package in packages:
        source = package.control.get("Source", package.name)
        print(
            package.name, package.control["Version"], source, licences_of(package, root), sep="\t"
        )


def main(root: Path, unused_list: Path, patterns: list[str]) -> None:
    packages = [read_package(deb, root) for deb in root.glob("var/cache/apt/archives/*.deb")]
    everything = {path for package in packages for path in package.files}
    globs = re.findall(r"(?m)^[^#\n]+", unused_list.read_text())
    unused = re.compile("|".join(fnmatch.translate(os.path.join(root, glob)) for glob in globs))
    for package in packages:
        package.files = [
            path
            for path in package.files
            if path.name == "copyright" or not unused.match(str(path))
        ]
    kept = choose(packages, patterns, root)
    remove(everything - {path for package in kept for path in package.files}, root)
    print_list(kept, root)
    (root / "var/lib/dpkg/status").write_text(
        "".join(f"{package.control}Status: install ok installed\n\n" for package in kept)
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # python-debian warns about the licence files' style
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), sys.argv[3:])
