"""The run that the API returns."""

from typing import Self

from ..report.run import run_page
from ..runs import run


class Run(run.Run):
    """A stored run that shows its report in Jupyter."""

    @classmethod
    def of(cls, stored: run.Run) -> Self:
        made = cls(stored.folder, stored.record, stored.saved, stored.own_learner, stored.own_task)
        made.become(stored)  # with what has been read and worked out already
        return made

    def _repr_html_(self) -> str:
        return run_page(self)
