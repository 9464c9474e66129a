"""Which devices of a device tree another one needs, and which drivers a kernel has for them."""
import fnmatch
import re
import struct
from collections import defaultdict

import libfdt

# The properties that name other nodes, and the property of each such node that says how many
# cells follow its handle. These are what the kernel's own fw_devlink follows.
REFERENCES = {
    r"clocks|assigned-clocks": "#clock-cells",
    r"resets": "#reset-cells",
    r"dmas": "#dma-cells",
    r"iommus": "#iommu-cells",
    r"mboxes": "#mbox-cells",
    r"phys": "#phy-cells",
    r"power-domains": "#power-domain-cells",
    r"interrupts-extended": "#interrupt-cells",
    r"msi-parent": "#msi-cells",
    r"(.*-)?gpios?": "#gpio-cells",
    r"interrupt-parent|.*-supply|pinctrl-\d|ddc|firmware|phy-handle|mmc-pwrseq": None,
}


class DeviceTree:
    def __init__(self, path):
        self.fdt = libfdt.Fdt(bytearray(path.read_bytes()))
        self.nodes = {}
        self._read(0, "")
        self.handles = {
            self.cells(node, "phandle")[0]: node
            for node, properties in self.nodes.items()
            if "phandle" in properties
        }

    def _read(self, offset, path):
        self.nodes[path] = properties = {}
        at = self.fdt.first_property_offset(offset, libfdt.QUIET_NOTFOUND)
        while at >= 0:
            found = self.fdt.get_property_by_offset(at)
            properties[found.name] = bytes(found)
            at = self.fdt.next_property_offset(at, libfdt.QUIET_NOTFOUND)
        at = self.fdt.first_subnode(offset, libfdt.QUIET_NOTFOUND)
        while at >= 0:
            self._read(at, f"{path}/{self.fdt.get_name(at)}")
            at = self.fdt.next_subnode(at, libfdt.QUIET_NOTFOUND)

    def cells(self, node, name):
        return [cell for (cell,) in struct.iter_unpack(">I", self.nodes[node].get(name, b""))]

    def strings(self, node, name):
        return self.nodes[node].get(name, b"").decode().split("\0")[:-1]

    def is_in_use(self, node):
        return self.strings(node, "status") != ["disabled"]

    def find(self, pattern):
        """The nodes in use with a compatible string that matches."""
        return [
            node
            for node in self.nodes
            if self.is_in_use(node)
            and any(re.fullmatch(pattern, name) for name in self.strings(node, "compatible"))
        ]

    def suppliers(self, node):
        yield node.rpartition("/")[0]
        for name in self.nodes[node]:
            for pattern, count in REFERENCES.items():
                cells = self.cells(node, name) if re.fullmatch(pattern, name) else []
                while cells:
                    supplier = self.handles.get(cells.pop(0))
                    if supplier is not None:
                        yield supplier
                        del cells[: sum(self.cells(supplier, count))]

    def way_to(self, nodes):
        """Those devices and all that they need, each with its compatible strings."""
        seen, waiting = {""}, list(nodes)
        while waiting:
            node = waiting.pop()
            if node not in seen and self.is_in_use(node):
                seen.add(node)
                waiting += self.suppliers(node)
        devices = {node: self.strings(node, "compatible") for node in sorted(seen) if node}
        return {node: names for node, names in devices.items() if names}


class Drivers:
    """modules is the folder with the modules.alias of the whole kernel package."""

    def __init__(self, kernel, modules):
        self.kernel = kernel.read_bytes()
        self.aliases = defaultdict(set)
        for line in re.findall(
            r"(?m)^alias (?:of|pci):.*", (modules / "modules.alias").read_text()
        ):
            alias, module = line.removeprefix("alias ").rsplit(maxsplit=1)
            self.aliases[alias].add(module)

    def is_built_in(self, compatible):
        """Clocks and interrupt controllers have no alias, but their table is in the kernel."""
        return b"\0" + compatible.encode() + b"\0" in self.kernel

    def modules_for(self, compatible):
        wanted = f"of:NxTxC{compatible}"
        if pci := re.fullmatch(r"pci([0-9a-f]+),([0-9a-f]+)", compatible):
            wanted = "pci:v{:08X}d{:08X}sv0sd0bc0sc0i0".format(*(int(n, 16) for n in pci.groups()))
        return {
            module
            for alias, modules in self.aliases.items()
            if alias[:3] == wanted[:3] and fnmatch.fnmatchcase(wanted, alias)
            for module in modules
        }
