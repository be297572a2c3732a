"""The library's messages name flags. Here they become keywords."""

import re

_FLAG = re.compile(
    r"""(?<![\w-])(?:--(?P<name>[a-z]+(?:-[a-z]+)*)|-(?P<short>[jn])\b)
    (?:(?P<colon>:)|[ ](?P<value>'[^']*'|\d+[MG]?\b|[A-Z][A-Z/]*\b|[a-z]+(?:-[a-z]+)?))?""",
    re.VERBOSE,
)

_RENAMED = {"as": "as_", "number": "n", "j": "threads"}
_SWITCHES = {"distinct", "dry_run", "minimal", "rule_only", "show_ends"}
_WORDS = {
    *("all", "open", "closed", "auto", "walk", "naive", "sweep", "start", "ends", "board", "move"),
    *("list", "grid", "indices", "row-col", "col-row", "x-y", "random", "symmetry"),
    *("easy", "medium", "hard"),
}


def respelled(message: str) -> str:
    """`--kind closed` becomes `kind='closed'`, and `--start: ...` becomes `start: ...`."""
    return _FLAG.sub(_keyword, message)


def _keyword(flag: re.Match[str]) -> str:
    name, value = flag["name"] or flag["short"], flag["value"]
    name = _RENAMED.get(name, name.replace("-", "_"))
    if flag["colon"]:
        return f"{name}:"
    if name in _SWITCHES:
        return f"{name}=True {value or ''}".rstrip()
    if value is None or (value.isupper() and not value[0].isdigit()):
        return f"{name}="
    if value.isdigit() or value.startswith("'"):
        return f"{name}={value}"
    return f"{name}='{value}'" if value in _WORDS or value[0].isdigit() else f"{name}= {value}"
