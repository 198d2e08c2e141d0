"""Includes point one way: to the folders that CMake says a folder uses."""

import re

from support.project import REPOSITORY

SOURCES = REPOSITORY / "src"


def declared_layers():
    text = (SOURCES / "CMakeLists.txt").read_text() + (
        SOURCES / "formats/ddtt/ddtt.cmake"
    ).read_text()
    layers = {
        folder.replace("/", "_"): set(uses.split())
        for folder, uses in re.findall(
            r"^assay_layer\((\S+?)(?: USES ([\sa-z_]+))?[\s)L]", text, re.M
        )
    }
    formats = {
        f"formats_{name}": {"cases", *uses.split()}
        for name, uses in re.findall(r"^assay_format\((\w+)(?: USES ([ a-z_]+))?", text, re.M)
    }
    layers |= formats
    layers["formats_ddtt"].add("formats_ddtt_protocol")
    layers["registry"] = set(formats)
    return layers


def layer_of(path):
    return (
        "registry" if path.stem == "registry" else "_".join(path.relative_to(SOURCES).parent.parts)
    )


def test_includes_point_down():
    layers = declared_layers()

    def below(layer):  # a cycle ends in a RecursionError
        return {layer}.union(*map(below, layers[layer]))

    upward = [
        f"{path.relative_to(SOURCES)} includes {header}"
        for path in SOURCES.rglob("*.[ch]pp")
        for header in re.findall(r'^#include "(\S+\.hpp)"', path.read_text(), re.M)
        if (SOURCES / header).exists() and layer_of(SOURCES / header) not in below(layer_of(path))
    ]
    assert len(layers) > 20 and upward == []


def test_no_two_headers_define_a_type_of_one_name():
    """Within a namespace, the linker would also take one's inline functions for the other's."""
    headers = {}
    for header in SOURCES.rglob("*.hpp"):
        text = header.read_text()
        for name in re.findall(r"^(?:struct|class|enum class) (\w+)\b(?!::)[^;\n]*\{", text, re.M):
            assert headers.setdefault(name, header) == header, name
    assert len(headers) > 100
