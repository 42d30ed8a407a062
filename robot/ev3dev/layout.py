"""What lies where on the brick's card. Paths start at FOLDER, in the user's home."""

from ..run_folder import FORMAT

FOLDER = "lightseeker"
# What the laptop asks for next: a run's record and the learner as it stands, or only a wiring.
ORDER_FILE = "order.json"
# Every version of every student's learner or task that has run here.
OWN = "own"
# One folder for each stretch, named NUMBER-MODE-ID. A resumed run has several with one id.
RUNS = "runs"
# In such a folder: why the stretch ended early.
ERROR_FILE = "error.txt"
# In a folder of an older release: its record and weights as the laptop reads them, for the menu.
MIGRATED_FILE = "format-{}.json".format(FORMAT)
# Python's -m would load several more modules first, and so would leaving out -S.
PROGRAM = "from lightseeker.robot.ev3dev.start import start; start()"
# With a fixed seed, dicts keep the order that they had when a student's code was rehearsed.
PYTHON = "env PYTHONHASHSEED=0 python3 -S -c '{}'".format(PROGRAM)


def own_file(code: str) -> str:
    """Where the student's file lies that a stretch names as HASH-NAME.py."""
    return "{}/{}".format(OWN, code.replace("-", "/", 1))
