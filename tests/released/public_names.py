"""Lists this version's public names, in the form that test_names.py reads."""

import inspect
import re
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("canon", "catalog", "crawler", "knowledgebase")
LEFT_OUT = re.compile(r"\.(migrations|retired|wsgi|__main__)\b")


def public_names():
    paths = sorted(path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    for name in (".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths):
        if not LEFT_OUT.search(name):
            yield " ".join([name, *_entries(import_module(name), name)])


def _entries(owner, module_name, prefix=""):
    for name, member in vars(owner).items():
        defined = member.fget if isinstance(member, property) else member
        if name.startswith("_") or getattr(defined, "__module__", None) != module_name:
            continue
        if inspect.isfunction(member):
            yield f"{prefix}{name}{_arguments(member)}"
        elif isinstance(member, property):
            yield prefix + name
        elif inspect.isclass(member) and not prefix:
            is_made_here = {"__init__", "_fields"} & vars(member).keys()
            yield name + (_arguments(member) if is_made_here else "")
            yield from _entries(member, module_name, f"{name}.")


def _arguments(function):
    def listed(kind):
        chosen = [each for each in inspect.signature(function).parameters.values() if each.kind is kind]
        return [each.name + ("" if each.default is each.empty else "=") for each in chosen]

    if listed(inspect.Parameter.POSITIONAL_ONLY):
        return ""  # the list has no form for these, so only the name is checked
    by_position, by_name = listed(inspect.Parameter.POSITIONAL_OR_KEYWORD), listed(inspect.Parameter.KEYWORD_ONLY)
    return f"({','.join([*by_position, *(['*', *by_name] if by_name else [])])})"
