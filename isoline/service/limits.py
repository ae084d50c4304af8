"""What the service takes on. Past each limit, a request is refused before the work is begun."""

from isoline.data.tables.limits import MEGABYTE

UPLOAD_BYTES = 50 * MEGABYTE
BODY_BYTES = MEGABYTE
TABLES = 100
TABLE_BYTES = 1000 * MEGABYTE
TABLE_HOURS = 24
TABLE_SECONDS = 120
MODELS = 200
RUNNING_FITS = 2
UNFINISHED_FITS = 10
FINISHED_FITS = 1000
FIT_ATTEMPTS = 3
FIT_SECONDS = 3600
POINTS = 1000
# Each set of stated inputs needs its own pass over a table's records.
INPUT_SETS = 20
GRID_SIZE = 201
TURNS = 200
TEXT_CHARACTERS = 20_000
NAME_CHARACTERS = 200
# Requests in hand at once, in each worker.
TURNS_AT_ONCE = 64
REPORTS_AT_ONCE = 4
LOOKS_AT_ONCE = 128
PLOTS_AT_ONCE = 256
TABLES_AT_ONCE = 4
