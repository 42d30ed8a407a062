"""What cannot go to the brick at all. Whether the rest runs there, the brick finds out itself."""

from ....agent import LEARNERS
from ...learners import Code, is_own_file


def obstacle(name: str, code: Code | None) -> str:
    """Why this learner or task cannot run on the brick, as a sentence. Empty if it may."""
    if code is None and LEARNERS[name.lower()][0].startswith("advanced."):
        return f"The learner {name!r} needs numpy, which the brick lacks."
    if code and not is_own_file(name):
        return f"The {name} is not in a file of its own, so it cannot go to the brick."
    return ""
