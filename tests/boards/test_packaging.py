"""Installing, the Debian packages and the unit file."""
import re
import shutil
import subprocess

import pytest

from cross import make
from pictures import photo
from program import BUILD, ROOT


@pytest.mark.release
def test_an_install_from_a_clone_runs_without_the_checkout_and_uninstalls(kmspin):
    clone, prefix = kmspin.folder / "clone", kmspin.folder / "prefix"
    subprocess.run(["git", "clone", "-q", f"file://{ROOT}", clone], check=True)
    places = [f"PREFIX={prefix}", f"SYSCONFDIR={prefix}/etc", "DESTDIR=/"]
    make("install", "CFLAGS=-O0", *places, folder=clone)
    shutil.rmtree(clone)

    kmspin.path = prefix / "bin/kmspin"
    assert kmspin.render({}, kmspin.save("a.png", photo(9, 9))).max() > 200
    assert (
        f"ExecStart={prefix}/bin/kmspin run"
        in (prefix / "lib/systemd/system/kmspin.service").read_text()
    )
    settings = prefix / "etc/kmspin/kmspin.conf"
    settings.write_text("object.spin = 1\n")
    make("uninstall", *places)
    assert [path for path in prefix.rglob("*") if path.is_file()] == [settings]


@pytest.mark.parametrize(
    "board", ["", *(pytest.param(name, marks=pytest.mark.release) for name in ("arm64", "armhf"))]
)
def test_a_package_is_whole_and_has_no_lintian_errors(board):
    make("deb", *([f"BOARD={board}"] if board else []))
    (package,) = (BUILD / board).glob(f"kmspin_*_{board or 'amd64'}.deb")
    core, remote, video = (
        package.with_name(package.name.replace("kmspin", f"kmspin-{name}"))
        for name in ("core", "remote", "video")
    )
    done = subprocess.run(
        ["lintian", "--allow-root", "--fail-on", "error", core, package, remote, video],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    listing = subprocess.check_output(["dpkg-deb", "-c", core], text=True)
    for name in (
        "kmspin.service",
        "kmspin.1.gz",
        "kmspin.conf.5.gz",
        "completions/kmspin",
        "share/kmspin/kmspin.conf",
    ):
        assert name in listing
    assert "kmspin-remote" not in listing and "kmspin-import" not in listing
    assert b"kmspin-import" in subprocess.check_output(["dpkg-deb", "-c", package])
    needs = subprocess.check_output(["dpkg-deb", "-f", core, "Depends", "Recommends"], text=True)
    assert "libgbm1" in needs and not re.search("pixbuf|libinput|heif|rsvg|fonts|stdc|libav", needs)
    assert b"libexec/kmspin/kmspin-video" in subprocess.check_output(["dpkg-deb", "-c", video])
    assert b"libav" not in subprocess.check_output(["dpkg-deb", "-f", package, "Depends"])
    assert b"kmspin-video" in subprocess.check_output(["dpkg-deb", "-f", package, "Recommends"])
    assert b"kmspin-core (= " in subprocess.check_output(["dpkg-deb", "-f", package, "Depends"])
    for each in (core, remote):  # dpkg would ask about a conffile that the owner has edited
        assert b"conffiles" not in subprocess.check_output(["dpkg-deb", "-I", each])


@pytest.mark.parametrize("unit, most", [("kmspin", 2.0), ("kmspin-remote", 2.5)])
def test_the_sandbox_scores_well(unit, most):
    said = subprocess.check_output(
        ["systemd-analyze", "security", "--offline=yes", ROOT / f"systemd/{unit}.service"],
        text=True,
    )
    assert float(re.search(r"exposure level for \S+: ([\d.]+)", said)[1]) <= most


def test_completion_offers_commands_and_options():
    def offers(word):
        script = (
            f"source data/kmspin.bash; COMP_WORDS=(kmspin {word}); COMP_CWORD=1; "
            f'_kmspin {BUILD}/kmspin; echo "${{COMPREPLY[@]}}"'
        )
        return subprocess.check_output(["bash", "-c", script], cwd=ROOT, text=True).split()

    assert offers("re") == ["render", "report", "reload"]
    assert offers("--ver") == ["--verbose", "--version"]
