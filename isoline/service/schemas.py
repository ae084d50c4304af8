"""What clients send and get. Numbers are in each variable's own unit."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, PlainSerializer

from isoline.agent.answer import Status
from isoline.agent.loop import Audience
from isoline.agent.questions.reader import MAX_CHARACTERS
from isoline.crosscheck.report import Verdict
from isoline.data.tables.limits import MAX_COLUMNS
from isoline.service import limits
from isoline.service.wording import for_clients

Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS)]
Names = Annotated[list[Name], Field(max_length=MAX_COLUMNS)]
Line = Annotated[str, Field(min_length=1, max_length=MAX_CHARACTERS)]
Stated = Annotated[dict[Name, Annotated[FiniteFloat, Field(ge=-1e100, le=1e100)] | Name], Field(max_length=MAX_COLUMNS)]
Message = Annotated[str, PlainSerializer(for_clients)]
Values = dict[str, float | str]
Grid = list[list[float | None]]
ReportForm = Literal["html", "md", "docx"]


class Asked(BaseModel):
    """A misspelt field is refused, since ignoring it would answer another question."""

    model_config = ConfigDict(extra="forbid")


class Refusal(BaseModel):
    detail: str = Field(description="One line that names the cause and the fix.")


class ServiceInfo(BaseModel):
    version: str
    llm: str | None = Field(description="The LLM that the operator has named.")
    shares_conversations: bool
    limits: dict[str, int]


class ModelEntry(BaseModel):
    name: str
    description: str
    kind: Literal["family", "built-in", "fitted"] = Field(description="A family, `weld`, serves conversations only.")


class VariableInfo(BaseModel):
    name: str
    label: str = Field(description="The name as it stands in a sentence.")
    unit: str
    low: float
    high: float


class InputInfo(VariableInfo):
    levels: list[str] = Field(description="A category's values. Empty for a number.")
    log: bool
    typical: float | str


class AccuracyInfo(BaseModel):
    error: float = Field(description="Root mean square error on measurements that the model was not fitted to.")
    baseline: float | None = Field(description="The error of always guessing the mean.")
    count: int
    learnt: bool
    borrowed: bool
    latest_error: float | None = Field(description="On the latest heats, by a fit to earlier rows alone.")
    latest_heats: int


class OutputInfo(VariableInfo):
    better: str | None
    whole: bool = Field(description="Results in its unit are written as whole numbers.")
    accuracy: AccuracyInfo | None


class ModelInfo(ModelEntry):
    method: str
    source: str
    conditions: str
    synthetic: bool
    from_table: bool
    inputs: list[InputInfo]
    outputs: list[OutputInfo]
    notes: list[Message] = Field(description="What was read, dropped and assumed in fitting.")
    checks: list[Message] = Field(description="What the data check found in the table.")
    cautions: list[str] = Field(description="What holds for every prediction.")
    members: list[str] = Field(description="Of a family, the models that it chooses from.")
    suggestions: list[str] = Field(description="Questions to start with.")


class PredictRequest(Asked):
    points: list[Stated] = Field(min_length=1, max_length=limits.POINTS)
    outputs: Names = []
    extrapolate: bool = False


class Estimate(BaseModel):
    unit: str
    mean: float | None
    std: float | None
    low: float | None = Field(description="With `high`, the 90% interval.")
    high: float | None
    measured: float | None = Field(description="What measurements nearby point to, where they disagree.")


class PointResult(BaseModel):
    at: Values
    in_range: bool
    refused: Message | None = Field(default=None, description="Why the point has no numbers.")
    predictions: dict[str, Estimate] = {}
    assumed: list[str] = []
    ignored: list[str] = []
    data_density: float | None = None
    sparse: bool | None = None
    notes: list[str] = []


class Predictions(BaseModel):
    model: str
    synthetic: bool
    points: list[PointResult]


class MapRequest(Asked):
    output: Name | None = Field(default=None, description="By default, the first.")
    x: Name | None = Field(default=None, description="By default, the strongest input.")
    y: Name | None = None
    at: Stated = {}
    ignore_others: bool = Field(default=False, description="Let unstated inputs move as in the records.")
    extrapolate: bool = False


class SurfaceRequest(MapRequest):
    size: int = Field(default=61, ge=2, le=limits.GRID_SIZE)


class Axis(VariableInfo):
    log: bool
    values: list[float]


class Isoline(BaseModel):
    level: float
    lines: list[list[tuple[float, float]]] = Field(description="Each line's points, as x and y.")


class SurfaceResult(BaseModel):
    """Grids are indexed [iy][ix]."""

    model: str
    synthetic: bool
    output: VariableInfo
    x: Axis
    y: Axis
    held: Values = Field(description="The other inputs. One that is missing moves as in the records.")
    mean: Grid = Field(description="Null where the inputs are jointly out of range, unless extrapolating.")
    std: Grid
    density: Grid = Field(description="A percentile of the records' own density.")
    sparse: list[list[bool]] = Field(description="Far from any record.")
    isolines: dict[Literal["mean", "std", "density"], list[Isoline]]
    records: list[tuple[float, float]] = Field(description="Where records lie, as x and y. Many are thinned out.")
    notes: list[str]


class CheckRequest(Asked):
    text: str = Field(min_length=1, max_length=limits.TEXT_CHARACTERS)
    at: Stated = {}
    aliases: dict[Name, Name] = Field(default={}, max_length=50, description="The text's own words for variables.")
    extrapolate: bool = False


class FindingInfo(BaseModel):
    start: int
    end: int
    stated: str
    holds: bool | None
    says: Message


class CheckedSentence(BaseModel):
    text: str
    start: int = Field(description="Counted in Unicode code points.")
    end: int
    verdict: Verdict
    by_second_reader: bool
    leans_on: list[int]
    findings: list[FindingInfo]


class CheckResult(BaseModel):
    verdict: Verdict
    note: str
    sentences: list[CheckedSentence]
    fixed: str = Field(description="The text with each contradicted sentence corrected.")


class ReportRequest(Asked):
    form: ReportForm = "html"
    specs: list[Line] | None = Field(default=None, description='Such as "yield >= 480". By default, the model\'s own.')
    questions: list[Line] = []
    audience: Audience = "engineer"


class ColumnInfo(BaseModel):
    name: str
    unit: str
    kind: Literal["number", "text", "date"]
    role: str = Field(description="What it seems to be: a setting, category, result, date, lot, identifier or other.")
    likely_output: bool
    date_doubt: str = Field(description="Why its dates need a fit's `date_order`, if they do.")


class TableInfo(BaseModel):
    id: str
    name: str
    sheets: list[str]
    sheet: str | None
    rows: int = 0
    columns: list[ColumnInfo] = Field(default=[], description="Empty while one of several sheets has yet to be chosen.")
    notes: list[Message] = []


class FitRequest(Asked):
    table: Name = Field(description="An upload's id.")
    outputs: Names = Field(default=[], description="Needed unless the recipe names them.")
    inputs: Names = Field(default=[], description="By default they are chosen.")
    group: Names = []
    sheet: Name | None = None
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    estimator: Literal["auto", "cae", "cae-paper", "closed-form", "mlp"] | None = None
    recipe: str = Field(default="", description="A recipe's text. Other fields override it.")


class FitStatus(BaseModel):
    id: str
    state: Literal["queued", "running", "done", "failed"] = "queued"
    done: int = 0
    total: int | None = Field(default=None, description="The number of steps, once the table has been read.")
    attempts: int = 0
    model: str | None = Field(default=None, description="The model's name, when it is done.")
    error: str | None = None


class ConversationRequest(Asked):
    model: Name
    audience: Audience = "engineer"
    extrapolate: bool = False


class Question(Asked):
    question: Line


class SentenceInfo(BaseModel):
    text: Message
    by: Literal["built-in", "llm"]
    claims: int
    verdict: Literal["supported", "background"] | None = Field(description="Null where there was nothing to check.")
    evidence: list[str] = Field(default=[], description="What the model gives for each claim.")
    starts_line: bool = False


class BlockInfo(BaseModel):
    kind: Literal["findings", "provenance", "background"]
    sentences: list[SentenceInfo]


class TurnInfo(BaseModel):
    number: int
    question: str
    asked: datetime
    status: Status
    text: Message
    blocks: list[BlockInfo]
    checked: int
    withheld: int
    query: dict[str, Any] | None
    facts: list[dict[str, Any]]
    plot: str | None = Field(description="The path of its plot, which answers 204 if there is nothing to draw.")


class ConversationEntry(BaseModel):
    id: str
    model: str
    audience: Audience
    extrapolate: bool
    updated: datetime
    turns: int
    first_question: str


class ConversationInfo(ConversationEntry):
    history: list[TurnInfo]
