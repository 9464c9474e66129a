"""Seeded random runs of card edits, sticks, page edits, restores, full disks and failed writes,
beside a simple model of the rules in docs/deliveries.md. STORE_STORIES sets how many are run."""
import contextlib
import copy
import json
import os
import random
import re
import shutil
from dataclasses import dataclass, field

import pytest

from shop import ENDED, RED, files_of, snapshot

STEPS = 40
KEYS = {
    "display.rotate": ["90", "180", "270"],
    "display.margin": ["1", "2"],
    "scene.qr": ["a", "b"],
}
# An ended offer's dates, as they may be saved. None of these may play.
DATES = [
    ("kmspin.conf", ENDED.encode()),
    ("kmspin (1).conf", ENDED.encode()),
    ("kmspin.conf.txt.txt", ENDED.encode("utf-16")),
    ("kmspin.conf", ENDED.replace("schedule", "shedule").encode()),
]


@dataclass
class Version:
    files: dict = field(default_factory=dict)  # but for the main settings
    keys: dict = field(default_factory=dict)
    is_protected: bool = False


@dataclass
class Source:
    """The card, or a stick."""

    folder: str
    files: dict = field(default_factory=dict)
    keys: dict = field(default_factory=dict)
    last_keys: dict = field(default_factory=dict)


class Story:
    def __init__(self, shop, page, seed):
        self.shop, self.page, self.chance = shop, page, random.Random(seed)
        self.card, self.stick = Source("card", {"a.bmp": RED}), Source("stick/KMSPIN")
        self.versions = {1: Version({"a.bmp": RED})}
        self.from_page, self.backups, self.trash, self.log = set(), [], {}, []

    @property
    def now(self):
        return self.versions[max(self.versions)]

    def picture(self):
        return RED + self.chance.randbytes(self.chance.choice([8, 30000]))

    def start(self, version):
        self.versions[max(self.versions) + 1] = copy.deepcopy(version)

    def edit(self):
        if list(self.versions) == [1]:
            self.start(self.now)
        self.now.is_protected = True
        return self.now

    def send(self, method, path, body=None):
        reply = self.page.send(method, f"/api/{path}", body)
        return reply.status < 400 and (json.loads(reply.body) or True)

    # Each step returns whether it was taken, and has then changed the model.

    def upload(self):
        name = self.chance.choice(["p1.bmp", "p2.bmp", "p3.bmp", "sale/offer2.bmp"])
        content, old = self.picture(), self.now.files.get(name)
        done = self.send("PUT", f"files/{name}?folder=existing", content)
        if done:
            self.edit().files[name] = content
            self.from_page.add(content)
            if old:
                self.trash[done["undo"]] = {name: old}
        return done

    def delete(self):
        name = self.chance.choice(["sale", *(n for n in self.now.files if n.endswith(".bmp"))])
        done = self.send("DELETE", f"files/{name}")
        if done:
            files = self.edit().files
            gone = [path for path in files if f"{path}/".startswith(f"{name}/")]
            self.trash[done["undo"]] = {path: files.pop(path) for path in gone}
        return done

    def undo(self):
        number = self.chance.choice([99, *self.trash])
        done = self.send("POST", f"undo/{number}")
        if done:
            files, back = self.edit().files, self.trash.pop(number)
            if done is not True:
                self.trash[done["undo"]] = {name: files[name] for name in back}
            files.update(back)
        return done

    def set_key(self):
        key = self.chance.choice(list(KEYS))
        value = self.chance.choice([v for v in KEYS[key] if v != self.now.keys.get(key)])
        done = self.send("PATCH", "settings", json.dumps({key: value}))
        if done:
            self.edit().keys[key] = value
        return done

    def restore(self):
        number = self.chance.choice(list(self.versions))
        done = self.send("POST", f"history/{number}/restore")
        if done and number != max(self.versions):
            self.start(self.versions[number])
        return done

    def remove(self):
        number = self.chance.choice(list(self.versions))
        done = self.send("DELETE", f"history/{number}")
        if done:
            del self.versions[number]
        return done

    def restore_backup(self):
        backup, version = self.chance.choice(self.backups)
        done = self.send("POST", "restore", backup)
        if done:
            self.start(version)
            self.now.is_protected = True
        return done

    def rewrite(self, source, has_new_pictures):
        if has_new_pictures:
            name, dates = self.chance.choice(DATES)
            offer = {f"sale/{name}": dates, "sale/offer.bmp": self.picture()}
            source.files = {f"s{len(self.log)}.bmp": self.picture(), **offer}
            shutil.rmtree(self.shop.folder / source.folder)
            for name, content in source.files.items():
                self.shop.kmspin.write(f"{source.folder}/{name}", content)
        key = self.chance.choice(list(KEYS))
        source.keys[key] = self.chance.choice(KEYS[key])
        lines = "".join(f"{key} = {value}\n" for key, value in source.keys.items())
        self.shop.kmspin.write(f"{source.folder}/kmspin.conf", f"#{len(self.log)}\n{lines}")

    def take(self, source, has_new_pictures):
        changed = {k: v for k, v in source.keys.items() if v != source.last_keys.get(k)}
        keys, source.last_keys = {**self.now.keys, **changed}, dict(source.keys)
        self.start(Version(source.files) if has_new_pictures else self.now)
        self.now.keys = keys

    def plug_stick(self):
        self.rewrite(self.stick, True)
        words = ("stick", "setup.conf", "stick", "serial")
        done = self.shop.deliver(*words, statuses=[0, 1]) == 0
        if done:
            self.take(self.stick, True)
        return done

    def change_card(self):
        """The card stays changed, so after a failure the next boot delivers it."""
        has_new_pictures = self.chance.random() < 0.6
        self.rewrite(self.card, has_new_pictures)
        self.shop.deliver("card", statuses=[0, 1])
        self.shop.plan.write_text("0 error\n")
        self.shop.boot()
        self.take(self.card, has_new_pictures)
        return True

    def compare(self, seen, is_disk_full):
        files, settings, history, trash = seen
        listed = [row["id"] for row in history]
        assert listed[0] == max(self.versions) and set(listed) <= set(self.versions)
        for number in set(self.versions) - set(listed):
            assert is_disk_full and not self.versions.pop(number).is_protected
        for number in set(self.trash) - {row["id"] for row in trash}:
            assert is_disk_full or not set(self.trash[number].values()) & self.from_page
            del self.trash[number]
        assert settings["keys"] == self.now.keys
        self.compare_files(self.now, files)
        for number, version in self.versions.items():
            top = self.shop.store / f"{number}/content"
            self.compare_files(
                version, {n: (top / n).read_bytes() for n in version.files if (top / n).exists()}
            )

    def compare_files(self, version, found):
        """Only a picture from the card may be missing, for lack of space to copy it."""
        found = {n: data for n, data in found.items() if n != "kmspin.conf" and n[-1] != "/"}
        assert found.items() <= version.files.items()
        for name in set(version.files) - set(found):
            assert name.endswith(".bmp") and version.files.pop(name) not in self.from_page

    def check_that_no_offer_plays(self):
        if any(name.startswith("sale/offer") for name in self.now.files):
            assert re.search(r"/sale: .*\((over|not now)\)", self.shop.check())

    def run(self):
        page_steps = [self.upload] * 3 + [self.delete, self.undo, self.set_key] * 2
        others = [self.restore, self.restore_backup, self.remove, self.plug_stick, self.change_card]
        self.page.ask("PUT", "files/p1.bmp", first := self.picture())
        self.edit().files["p1.bmp"] = first
        self.from_page.add(first)
        seen = snapshot(self.page)
        for number in range(STEPS):
            if number % 15 == 0:
                self.backups.append((self.page.ask("GET", "content.zip"), copy.deepcopy(self.now)))
            step = self.chance.choice(page_steps + others * 2)
            is_disk_full = self.chance.random() < 0.25
            used = sum(
                {
                    p.stat().st_ino: p.stat().st_size
                    for p in self.shop.store.rglob("*")
                    if p.is_file()
                }.values()
            )
            self.shop.limit_disk(used - self.chance.randrange(40000) if is_disk_full else 1 << 30)
            fault = (self.chance.randint(1, 40), self.chance.choice(["error", "full"]))
            fault = fault if self.chance.random() < 0.4 else (0, "error")
            self.log.append((step.__name__, fault, is_disk_full))
            with self.shop.failing(*fault):
                is_taken = step()
            before, seen = seen, snapshot(self.page)
            assert is_taken or seen == before
            self.compare(seen, is_disk_full)
            self.check_that_no_offer_plays()
        self.shop.limit_disk(1 << 30)
        for number, version in list(self.versions.items()):
            self.page.ask("POST", f"history/{number}/restore")
            self.compare_files(version, files_of(self.page))


@pytest.mark.random
@pytest.mark.parametrize("seed", range(int(os.environ.get("STORE_STORIES", 4))))
def test_nothing_from_the_page_is_lost_no_refusal_changes_anything_and_no_offer_plays(shop, seed):
    with shop.page() as page, contextlib.ExitStack() as afterwards:
        story = Story(shop, page, seed)
        afterwards.callback(lambda: print(*story.log, sep="\n"))
        story.run()
