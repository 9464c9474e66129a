"""The guest's faults, for kmspin and for kmscube."""
import signal
import sys
from concurrent.futures import ProcessPoolExecutor

from faults import FAULTS
from guest import VIRTIO, Guest
from in_guest import PEER_UNIT, add_probe, commits
from program import wait_for

# One nanosecond is one instruction, and idle time is real.
OPTIONS = ("-smp", "1", "-icount", "shift=0")
PATIENCE_S = 150


def is_spinning(guest, size):
    """Works for kmscube too, whose background is grey."""
    try:
        guest.wait_for_spin(size, seconds=25)
    except AssertionError:
        return False
    return True


def outcome(guest, unit, fault):
    guest.run(
        f"chvt 1; systemctl kill -s KILL {unit}; systemctl restart {unit}"
        if not is_spinning(guest, (640, 480))
        else "true"
    )
    guest.wait_for_spin()
    steps = fault(guest, unit)
    try:
        next(steps)
    except AssertionError:
        guest.try_run(f"chvt 1; systemctl kill -s KILL {unit}")
        return "does not react"
    pid = guest.main_pid(unit)
    ended = float(guest.run(": >/dev/shm/probe; cat /proc/uptime").split()[0])
    recovered = is_spinning(guest, next(steps))
    result = "stays wrong"
    if recovered:
        run = wait_for(lambda: commits(guest), "a frame")
        first = next((commit for commit in run if commit.kind == "set"), run[0])
        result = f"{first.at / 1e9 - ended:.1f} s" + (
            "" if guest.main_pid(unit) == pid else ", new process"
        )
    next(steps, None)
    return result


def give_up(*_):
    raise RuntimeError("the guest stopped answering")


def prepare(guest, unit):
    guest.wait_until_booted()
    if unit == "kmspin":
        guest.install_package()
        guest.configure({"display.max_fps": 10})
    else:
        guest.write("/etc/systemd/system/kmscube.service", PEER_UNIT)
    add_probe(guest, unit)
    guest.plug(640, 480)
    guest.run(f"systemctl start {unit}")


def outcomes(folder, unit):
    """Returns one outcome for each fault. A guest that a fault has wedged is replaced."""
    folder.mkdir()
    signal.signal(signal.SIGALRM, give_up)
    results = []
    while len(results) < len(FAULTS):
        with Guest(folder, VIRTIO, options=OPTIONS) as guest:
            prepare(guest, unit)
            for fault in FAULTS[len(results) :]:
                signal.alarm(PATIENCE_S)
                try:
                    results.append(outcome(guest, unit, fault))
                except (RuntimeError, AssertionError) as error:
                    results.append(f"no result: {error}".splitlines()[0])
                finally:
                    signal.alarm(0)
                print(f"  ({unit}, {fault.title}: {results[-1]})", file=sys.stderr, flush=True)
                if results[-1].startswith("no result"):
                    break
    return results


def faults(folder):
    units = ("kmspin", "kmscube")
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(outcomes, [folder / unit for unit in units], units))
    print(f"  {'from the end of the cause (target 2 s)':<42}{'kmspin':<24}kmscube")
    for fault, ours, peer in zip(FAULTS, *results):
        print(f"  {fault.title:<42}{ours:<24}{peer}")
