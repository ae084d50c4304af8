"""The process that runs one fit. It reads the fit's id from its input, and ends the moment that input is closed."""

import os
import signal
import sys
import threading
from contextlib import suppress

from isoline.errors import IsolineError, NotFoundError


def main() -> None:
    # Windows has no sessions to keep a Ctrl-C away.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    identity, pipe = sys.stdin.readline().strip(), os.dup(0)
    # On Windows a library that is loading waits for any read of the standard input to end.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_the_service, args=(pipe,), daemon=True).start()
    # A fit that was cancelled has no record left.
    with suppress(NotFoundError):
        _fit(identity)


def _end_with_the_service(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


def _fit(identity: str) -> None:
    from isoline.data.recipe import Recipe
    from isoline.estimators import shelf
    from isoline.estimators.fitting import fit
    from isoline.service import fits
    from isoline.service.refusals import told

    def report(done: int, total: int) -> None:
        with fits.editing(identity) as job:
            job.status.done, job.status.total = done, total

    job = fits.read(identity)
    asked = job.request
    try:
        model = fit(
            job.table_path,
            asked.outputs,
            asked.inputs,
            asked.group,
            asked.estimator,
            sheet=asked.sheet,
            # Never the text itself, which fit would take for a path.
            recipe=Recipe.from_text(asked.recipe).overridden(date_order=asked.date_order),
            progress=report,
        )
        name = shelf.new_name(job.table, [variable.name for variable in model.outputs], job.mark)
        with fits.editing(identity) as job:
            shelf.put(model, name)
            job.status.state, job.status.model = "done", name
    except IsolineError as error:
        with fits.editing(identity) as job:
            job.fail(told(error))


if __name__ == "__main__":
    main()
