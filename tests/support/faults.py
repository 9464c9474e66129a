"""Faults that the guest can produce, for any program that runs as a service there.

Each is a generator. It causes the fault and yields; ends the cause and yields the size at which
the picture should come back; then puts the guest back as it was.
"""
import time

from program import wait_for

FAULTS = []
USUAL = (640, 480)


def fault(title, may_restart=False):
    def register(function):
        function.title, function.may_restart = title, may_restart
        FAULTS.append(function)
        return function

    return register


def restart(guest, unit):
    guest.try_run(f"systemctl restart {unit}; sleep 4")


@fault("No graphics device at start", may_restart=True)
def no_device_at_start(guest, unit):
    guest.run(f"systemctl stop {unit}")
    bind = guest.unbind()
    restart(guest, unit)
    yield
    guest.run(bind)
    yield USUAL
    guest.restore_connector_names(unit)


@fault("No display at start", may_restart=True)
def no_display_at_start(guest, unit):
    guest.force_connector("off")
    restart(guest, unit)
    yield
    guest.force_connector("detect")
    yield USUAL


@fault("Unplug and replug")
def replug(guest, unit):
    guest.force_connector("off")
    time.sleep(1)
    yield
    guest.force_connector("detect")
    yield USUAL


@fault("A storm of hotplug events")
def storm(guest, unit):
    guest.run(
        "cd /sys/class/drm/card*-Virtual-1; for i in $(seq 100); do echo off >status; "
        "echo change >device/uevent; echo detect >status; echo change >device/uevent; done"
    )
    yield
    yield USUAL


@fault("Another monitor")
def another_monitor(guest, unit):
    guest.unplug()
    yield
    guest.plug(800, 600)
    yield 800, 600
    guest.plug(*USUAL)


@fault("Another master at start", may_restart=True)
def another_master(guest, unit):
    guest.run(
        f"systemctl stop {unit}; systemd-run -u squatter sh -c "
        "'exec sleep infinity </dev/dri/$(ls /dev/dri | grep card)'; sleep 1"
    )
    restart(guest, unit)
    yield
    guest.run("systemctl stop squatter")
    yield USUAL


@fault("VT switch and back")
def vt_switch(guest, unit):
    guest.go_to_second_console()
    guest.wait_for_console(seconds=20)
    yield
    guest.run("chvt 1")
    yield USUAL


@fault("Suspend and resume")
def suspend(guest, unit):
    # The kernel freezes every process, waits five seconds and thaws them. Suspending the devices
    # too would lose the virtio-gpu for good, which Linux 6.1 cannot resume.
    guest.run("echo freezer >/sys/power/pm_test; echo mem >/sys/power/state")
    yield
    yield USUAL


@fault("Graphics device removed and back", may_restart=True)
def device_removed(guest, unit):
    bind = guest.unbind()
    time.sleep(2)
    yield
    guest.run(bind)
    yield USUAL
    guest.restore_connector_names(unit)


@fault("Hang", may_restart=True)
def hang(guest, unit):
    pid = guest.main_pid(unit)
    guest.run(f"kill -STOP {pid}")
    wait_for(lambda: guest.main_pid(unit) != pid, "the watchdog", seconds=75)
    yield
    yield USUAL


@fault("kill -9", may_restart=True)
def killed(guest, unit):
    yield
    guest.run(f"systemctl kill -s KILL {unit}")
    yield USUAL
