"""From an uploaded table to a fitted model."""

from functools import partial

from fastapi import APIRouter, Request

from isoline.data.recipe import Recipe
from isoline.errors import BadValueError
from isoline.service import fits, lanes, schemas, uploads
from isoline.service.downloads import BINARY

router = APIRouter(tags=["tables"])
_THE_FILE = {"requestBody": {"required": True, "content": {BINARY: {"schema": {"type": "string", "format": "binary"}}}}}


@router.post("/tables", status_code=201, openapi_extra=_THE_FILE)
async def upload_table(request: Request, name: schemas.Name, sheet: schemas.Name | None = None) -> schemas.TableInfo:
    """The body is the file itself: CSV, Excel or Parquet. `name` is what answers will call it."""
    with lanes.TABLES.place():
        return await lanes.in_own_thread(partial(uploads.add, name, await request.body(), sheet))


@router.get("/tables/{table}")
@lanes.TABLES
def describe_table(table: str, sheet: schemas.Name | None = None) -> schemas.TableInfo:
    return uploads.describe(table, sheet)


@router.delete("/tables/{table}", status_code=204)
def delete_table(table: str) -> None:
    uploads.delete(table)


@router.post("/fits", status_code=202)
def start_fit(asked: schemas.FitRequest) -> schemas.FitStatus:
    if not (Recipe.from_text(asked.recipe).outputs or asked.outputs):
        raise BadValueError("Nothing is named to predict. Give outputs, or a recipe that has them.")
    return fits.submit(asked, uploads.path_of(asked.table))


@router.get("/fits/{fit}")
def follow_fit(fit: str) -> schemas.FitStatus:
    return fits.read(fit).status


@router.delete("/fits/{fit}", status_code=204)
def cancel_fit(fit: str) -> None:
    """Stops a fit and forgets it. A model that it has already made stays."""
    fits.cancel(fit)
