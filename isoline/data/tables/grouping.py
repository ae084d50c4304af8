"""Choosing the groups that validation holds out, from the ties between rows."""

import numpy as np

from isoline.data.tables.columns import Codes, Column, Mask
from isoline.data.tables.groups import MIN_GROUPS, Tie, count, join, same_label, same_values
from isoline.data.tables.inputs import Choice
from isoline.data.tables.table import Table
from isoline.data.text import counted, some
from isoline.errors import TableError

_RUNS_PER_SETTING = 5


def find_groups(
    table: Table, choice: Choice, outputs: list[Column], labels: list[Column]
) -> tuple[Codes, Mask, list[str]]:
    """The groups, the copied rows that must go because they would link too many groups, and what to say of both."""

    def having(*roles: str) -> list[Column]:
        return [column for column, role in choice.roles.items() if role in roles and column not in outputs]

    def labelled(columns: list[Column], fewest: int) -> Tie:
        return Tie(f"the same {some([column.name for column in columns])}", same_label(columns), fewest)

    asked = [labelled(labels, fewest=0)] if labels else []
    if asked and count(asked[0].codes) < 2:
        raise TableError(f"Every row has {asked[0].reason}, so no group can be held out. Choose another --group.")
    lots = [labelled([column], MIN_GROUPS) for column in having("lot")]
    settings = Tie("the same inputs", same_values(having("setting", "category")))
    # One test, entered under two series or grades, is still one test.
    repeats = Tie("the same numbers", same_values([*(having("setting") or having("category")), *outputs]))
    samples = [labelled([column], 2 * MIN_GROUPS) for column in having("identifier")]
    material = [choice.material] if choice.material else []
    rows = len(table.rows)
    groups, used, passed = join(rows, [*asked, *lots, *material, settings, repeats, *samples])

    notes = ["Each row counts as an independent record. If some share a heat or mix, name its column with --group."]
    if used:
        reasons = " or ".join(tie.reason for tie in used)
        notes = [f"Rows with {reasons} stay together in validation: {counted(count(groups), 'group')}."]
    elif asked:
        notes = [f"No two rows have {asked[0].reason}, so each counts as an independent record."]
    notes += [
        f"Grouping rows with {tie.reason} would leave too few groups, so the error may be larger on new material."
        for tie in passed
        if tie in (*lots, *material)
    ]
    copies = np.zeros(rows, bool)
    # Where a few settings are run again and again, equal readings are coincidences and not copies.
    if repeats in passed and count(settings.codes) > rows / _RUNS_PER_SETTING:
        copies = groups != groups[np.unique(repeats.codes, return_index=True)[1]][repeats.codes]
        notes.append(f"Dropped {counted(int(copies.sum()), 'row')} copied from other groups.")
    return groups, copies, notes
