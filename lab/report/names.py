"""Short names for runs that are shown side by side."""

import re
from collections.abc import Sequence
from pathlib import Path

OUR_NAME = re.compile(r"runs|\d+-(learn|seek)")


def student_names(paths: Sequence[str | Path]) -> list[str]:
    """The last part of each path that a person chose, as "anna" of anna/001-learn.zip."""
    split = [_parts(Path(path).resolve()) for path in paths]
    shared = set.intersection(*map(set, split)) if len(split) > 1 else set()
    own = [[p for p in parts if p not in shared and not OUR_NAME.fullmatch(p)] for parts in split]
    names = [(chosen or parts)[-1] for chosen, parts in zip(own, split, strict=True)]
    longer = ["/".join(dict.fromkeys([*a[-2:], b[-1]])) for a, b in zip(own, split, strict=True)]
    names = [a if names.count(a) == 1 else b for a, b in zip(names, longer, strict=True)]
    return [f"{a} ({n})" if names.count(a) > 1 else a for n, a in enumerate(names, 1)]


def _parts(path: Path) -> list[str]:
    near = path.relative_to(Path.cwd()) if Path.cwd() in path.parents else path
    return [re.sub(r"(?i)(?<=.)\.zip$", "", part) for part in near.parts]
