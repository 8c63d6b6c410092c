"""Progress bars on standard error. While one is shown, Rich puts whatever else is written there above it."""

from rich import progress as bars
from rich.console import Console

from burstmap.progress import Progress, printable


class Bars:
    """One bar for each step that is under way."""

    def __init__(self) -> None:
        self._tasks: dict[str, bars.TaskID] = {}
        self._display = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
            console=Console(stderr=True, markup=False, highlight=False, emoji=False),
            transient=True,
            redirect_stdout=False,
        )

    def __call__(self, progress: Progress) -> None:
        if progress.step not in self._tasks:
            self._display.start()
            self._tasks[progress.step] = self._display.add_task(printable(progress.step))
        self._display.update(self._tasks[progress.step], completed=progress.done, total=progress.total)
        if progress.finished:
            self._display.remove_task(self._tasks.pop(progress.step))
        if not self._tasks:
            self._display.stop()
