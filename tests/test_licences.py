"""The licences of all that kgstore imports or installs, by their metadata. docs/credits.md has
the policy."""

import ast
import re
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PERMISSIVE = re.compile(
    r"(MIT|0?BSD|Apache|ISC|PSF|Python|CNRI-Python|Zlib|BSL-1\.0|CC0|HPND|(The )?Unlicense"
    r"|Public Domain)\b",
    re.IGNORECASE,
)
FILE_LEVEL_COPYLEFT = re.compile(r"MPL|Mozilla Public License")
RESTRICTIVE = re.compile(r"GPL|General Public|Proprietary|Commons.Clause|non.?commercial", re.I)
CUDA = re.compile(r"nvidia-|cuda-")
# Their metadata is unclear, so their licence files were read. A change to it fails the test.
READ = {
    "docutils": "Public Domain AND BSD License AND GNU General Public License (GPL)",
    "pypdfium2": "BSD-3-Clause, Apache-2.0, dependency licenses",
    "torch": "",  # as conda-forge builds it
}


def licence(distribution):
    fields = distribution.metadata
    classifiers = [
        name
        for classifier in fields.get_all("Classifier", [])
        if classifier.startswith("License ::")
        and (name := classifier.rpartition(" :: ")[2]) != "OSI Approved"
    ]
    free_text = fields.get("License", "").strip().partition("\n")[0]
    return fields.get("License-Expression") or " AND ".join(classifiers) or free_text


def allowed(expression):
    """Every part of an AND must be, and one side of an OR. What is not known is not."""
    while group := re.search(r"\(([^()]* (?:AND|OR) [^()]*)\)", expression):
        expression = expression.replace(group[0], "MIT" if allowed(group[1]) else "refused")
    return any(
        all(
            (PERMISSIVE.match(part) or FILE_LEVEL_COPYLEFT.match(part))
            and not RESTRICTIVE.search(part)
            for part in re.split(" AND |, ", alternative)
        )
        for alternative in expression.split(" OR ")
    )


def imported_modules():
    for path in (*ROOT.glob("kgstore/**/*.py"), *ROOT.glob("cli/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def with_dependencies(requirements):
    """Each installed distribution that they lead to, and the chain that first led there."""
    found, seen = {}, set()
    waiting = [(Requirement(text), ()) for text in requirements]
    while waiting:
        requirement, chain = waiting.pop(0)
        name = canonicalize_name(requirement.name)
        extras = {extra for extra in ("", *requirement.extras) if (name, extra) not in seen}
        seen |= {(name, extra) for extra in extras}
        if not extras or (CUDA.match(name) and chain and chain[-1] == "torch"):
            continue
        if distribution := next(iter(metadata.distributions(name=name)), None):
            found.setdefault(name, (distribution, (*chain, name)))
            for needed in map(Requirement, distribution.requires or ()):
                if not needed.marker or any(needed.marker.evaluate({"extra": e}) for e in extras):
                    waiting.append((needed, (*chain, name)))
    return found


def refused(found):
    return {
        " → ".join(chain): stated
        for name, (distribution, chain) in found.items()
        if not allowed(stated := licence(distribution)) and READ.get(name) != stated
    }


@pytest.fixture(scope="module")
def used():
    owners = metadata.packages_distributions()
    modules = set(imported_modules()) - sys.stdlib_module_names - {"kgstore"}
    extras = PROJECT["optional-dependencies"]
    optional = [r for name in extras.keys() - {"dev", "experiments"} for r in extras[name]]
    imported = [name for module in modules for name in owners.get(module, ())]
    return with_dependencies([*PROJECT["dependencies"], *optional, *imported])


@pytest.mark.slow
def test_all_that_kgstore_uses_is_permissively_licensed(used):
    assert {"torch", "neo4j", "markupsafe", "et-xmlfile"} <= used.keys()
    assert refused(used) == {}


@pytest.mark.slow
def test_the_credits_name_each_library_that_is_not_plainly_permissive(used):
    credits = (ROOT / "docs" / "credits.md").read_text(encoding="utf-8")
    special = [
        name
        for name, (distribution, _) in used.items()
        if name in READ or FILE_LEVEL_COPYLEFT.search(licence(distribution))
    ]
    assert special and [name for name in special if f"`{name}`" not in credits] == []


@pytest.mark.parametrize(
    ("field", "passes"),
    [
        ("License-Expression: GPL-3.0-only", False),  # as neo4j-viz has it
        ("License-Expression: MIT AND LGPL-2.1-or-later", False),
        ("License-Expression: (MIT OR Apache-2.0) AND AGPL-3.0-only", False),
        ("License-Expression: LicenseRef-NVIDIA-Proprietary", False),
        ("Classifier: License :: OSI Approved :: GNU General Public License v2 (GPLv2)", False),
        ("License: Apache 2.0 with Commons Clause", False),
        ("Summary: states no licence", False),
        ("License-Expression: (GPL-2.0-only OR MIT) AND Zlib", True),
        ("Classifier: License :: OSI Approved :: BSD License", True),
    ],
)
def test_a_dependency_of_a_dependency_is_judged(tmp_path, monkeypatch, field, passes):
    packages = {"outer": "License: MIT\nRequires-Dist: inner; extra == 'more'", "inner": field}
    for name, fields in packages.items():
        (folder := tmp_path / f"{name}-1.dist-info").mkdir()
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: 1\n{fields}\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert list(refused(with_dependencies(["outer[more]"]))) == (
        [] if passes else ["outer → inner"]
    )
    assert not refused(with_dependencies(["outer"]))
