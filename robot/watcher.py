"""How the control loop reports what it does."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..tasks import Step


class Watcher:
    """Its methods are called from the loop's own thread, so they must return at once."""

    def on_start(self, devices: "dict[str, str]") -> None:
        """The robot is open and is about to move."""

    def on_step(self, step: "Step") -> None:
        """One step is done."""

    def on_idle(self) -> None:
        """The loop is standing by. Comes every 20 ms or so."""

    def on_state(self, state: "dict[str, bool]") -> None:
        """Whether the loop is `paused`, `exploring`, driven `by_hand`, and `can_undo` a Forget."""

    def on_save(self, saved: "dict[str, Any]") -> None:
        """What `weights.json` should hold now. Comes every second and at the end."""

    def on_forget(self, saved: "dict[str, Any]") -> None:
        """What the learner knew just before it was replaced."""

    def on_notice(self, message: str) -> None:
        """News for the user that needs no action."""

    def on_warning(self, message: str) -> None:
        """A problem that the user should fix, such as a weak battery."""
        self.on_notice(message)
