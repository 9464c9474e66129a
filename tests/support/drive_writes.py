"""Records every write to a card, and checks the KMSPIN drive as a power cut would have left it."""
import re
import struct
import subprocess

from images import output

SECTOR = 512
DISCARD = 4
# What a cut may leave, in fsck.fat's words. A computer repairs these with no loss to any file.
HARMLESS = re.compile(
    r"fsck\.fat |Dirty bit|.*removing dirty bit|There are differences between boot sector"
    r"|This is mostly harmless|  65:0./0.|  Not automatically fixing|FATs differ but appear to be"
    r"|  Using first FAT|Reclaimed \d+ unused cluster|Free cluster summary|  Auto-correcting"
    r"|Leaving filesystem unchanged|.*: \d+ files, |/(systems|loader/entries/kmspin-|system.txt)"
    r"|  File size is 0 bytes, cluster chain length is > 0|  Truncating file to 0 bytes|$"
)


class DriveWrites:
    def __init__(self, card):
        self.card, self.log = card, card.path.with_name("writes.log")
        self.drive = card.path.with_name("drive.vfat")
        self.start, self.size = card.partition(1)
        self.drive.write_bytes(card.read(self.start, 128 << 20))  # the rest is still empty
        output("truncate", f"--size={self.size}", self.drive)
        self.log.write_bytes(b"")

    def record(self, command):
        """The same command for QEMU, with the log."""
        logged = f"driver=blklogwrites,file.filename={self.card.path},log.filename={self.log}"
        plain = f"file={self.card.path},format=raw"
        return [word.replace(plain, f"{logged},log-super-update-interval=1") for word in command]

    def writes(self):
        with self.log.open("rb") as log:
            for _ in range(struct.unpack_from("<16xQ", log.read(SECTOR))[0]):
                sector, count, flags = struct.unpack_from("<QQQ", log.read(SECTOR))
                content = b"" if flags & DISCARD else log.read(count * SECTOR)
                if content and 0 <= sector * SECTOR - self.start < self.size:
                    yield sector * SECTOR - self.start, content

    def mtool(self, name, *arguments):
        done = subprocess.run([name, "-i", self.drive, *arguments], capture_output=True)
        return done.stdout

    def replay(self):
        """Pauses after each write, and after each sector of a write that is not file data."""
        with self.drive.open("r+b", buffering=0) as drive:
            for offset, content in self.writes():
                step = SECTOR if len(content) <= 16 * SECTOR else len(content)
                for at in range(0, len(content), step):
                    drive.seek(offset + at)
                    drive.write(content[at : at + step])
                    check = ["/usr/sbin/fsck.fat", "-n", self.drive]
                    said = subprocess.run(check, capture_output=True, text=True).stdout
                    assert all(map(HARMLESS.match, said.splitlines())), said
                    yield
