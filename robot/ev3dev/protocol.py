"""What the two ends of the SSH link agree on. The laptop reads this too, on any system.

Up go lines of JSON, `[kind, content]`. Down come commands, as `# ["drive", 3]`, and empty lines
as a heartbeat. Those that come after the program has ended reach a shell, which ignores them.
"""

import json
import os
import sys

from ...agent.errors import LightseekerError
from ..run_folder import StorageError

# A busy brick's sshd can stall for 5 s, so only a longer silence counts as a lost link.
SECONDS_TO_GIVE_UP = 10.0
LINK_LOST = (
    "The link to the laptop dropped or froze, so the robot stopped and saved. "
    "Check the cable or the Wi-Fi, then use --resume."
)
WITHOUT_DETACH = "Leave out --detach, and it runs on this computer instead."


def message(kind: str, content: object) -> bytes:
    return json.dumps([kind, content]).encode("ascii") + b"\n"


def explain(error: Exception) -> str:
    if isinstance(error, StorageError):
        return "The brick's card is full or failing. {}".format(error)
    if isinstance(error, LightseekerError):
        return str(error)
    from traceback import extract_tb

    path, line, _, _ = extract_tb(error.__traceback__)[-1]
    return "The program on the brick (Python {}) failed in {}, line {}: {}: {}".format(
        sys.version.split()[0], os.path.basename(path), line, type(error).__name__, error
    )
