"""The run that the API returns."""

from typing import Self

from ..report.run import run_page
from ..runs import run


class Run(run.Run):
    """A stored run that shows its report in Jupyter."""

    @classmethod
    def of(cls, stored: run.Run) -> Self:
        return cls(stored.folder, stored.record, stored.saved, stored.own_learner, stored.own_task)

    def _repr_html_(self) -> str:
        return run_page(self)
