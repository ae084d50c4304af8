"""The queue of fits, on disk. ID.json is a fit's record, and the folder ID holds its table until it ends."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from isoline.data.files import write_atomically
from isoline.errors import BusyError, NotFoundError
from isoline.estimators import shelf
from isoline.service import limits, storage
from isoline.service.schemas import FitRequest, FitStatus

_FOLDER = "fits"


class Job(BaseModel):
    status: FitStatus
    request: FitRequest
    table: str
    # Ends the model's name. It is fixed beforehand, so a fit that is run again leaves one model.
    mark: str
    submitted: float
    slot: int | None = None

    @property
    def table_path(self) -> Path:
        return storage.folder(_FOLDER) / self.status.id / self.table

    @property
    def is_finished(self) -> bool:
        return self.status.state in ("done", "failed")

    def fail(self, reason: str) -> None:
        self.status.state, self.status.error = "failed", reason


def submit(request: FitRequest, table: Path) -> FitStatus:
    """The fit is on disk when this returns, with its own copy of the table."""
    status = FitStatus(id=storage.new_id())
    job = Job(status=status, request=request, table=table.name, mark=secrets.token_hex(4), submitted=time.time())
    with storage.locked(_FOLDER) as fits:
        waiting = len(_unfinished(fits))
        if waiting >= limits.UNFINISHED_FITS:
            raise BusyError(f"{waiting} fits are already waiting or running. Try again when one has ended.")
        if waiting + len(shelf.names()) >= limits.MODELS:
            raise BusyError(f"The service keeps at most {limits.MODELS} fitted models. Delete one.")
        records = sorted(fits.glob("*.json"), key=lambda path: -path.stat().st_mtime)
        for record in records[limits.FINISHED_FITS :]:
            if not record.with_suffix("").exists():
                record.unlink()
        write_atomically(job.table_path, table.read_bytes())
        _write(fits, job)
    return status


def read(identity: str) -> Job:
    with storage.locked(_FOLDER) as fits:
        return _read(fits, identity)


@contextmanager
def editing(identity: str) -> Iterator[Job]:
    with storage.locked(_FOLDER) as fits:
        job = _read(fits, identity)
        yield job
        _write(fits, job)


def cancel(identity: str) -> None:
    with storage.locked(_FOLDER) as fits:
        _read(fits, identity)
        (fits / f"{identity}.json").unlink()
        shutil.rmtree(fits / identity, ignore_errors=True)


def claim(slot: int) -> Job | None:
    """The next fit for the holder of a slot. One that is marked as running there has lost its process."""
    with storage.locked(_FOLDER) as fits:
        open_jobs = [job for job in _unfinished(fits) if job.slot in (None, slot)]
        for job in sorted(open_jobs, key=lambda job: (job.slot is None, job.submitted)):
            if job.status.attempts >= limits.FIT_ATTEMPTS:
                job.fail(f"The fit was cut short {job.status.attempts} times. Try fewer rows, inputs or outputs.")
                _write(fits, job)
                continue
            job.slot, job.status = slot, FitStatus(id=job.status.id, state="running", attempts=job.status.attempts + 1)
            _write(fits, job)
            return job
    return None


def _unfinished(fits: Path) -> list[Job]:
    """Also clears any table that a kill left with no fit to use it."""
    jobs = []
    for table_folder in filter(Path.is_dir, list(fits.iterdir())):
        if table_folder.with_suffix(".json").exists() and not (job := _read(fits, table_folder.name)).is_finished:
            jobs.append(job)
        else:
            shutil.rmtree(table_folder, ignore_errors=True)
    return jobs


def _read(fits: Path, identity: str) -> Job:
    if not (storage.is_id(identity) and (fits / f"{identity}.json").exists()):
        raise NotFoundError("There is no such fit. Use the id that was given when it was started.")
    return Job.model_validate_json((fits / f"{identity}.json").read_bytes())


def _write(fits: Path, job: Job) -> None:
    write_atomically(fits / f"{job.status.id}.json", job.model_dump_json().encode())
    if job.is_finished:
        shutil.rmtree(fits / job.status.id, ignore_errors=True)
