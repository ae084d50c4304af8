"""Processor time for a whole report in all three forms, and the share that drawing takes. Fitting is not counted."""

import time

import isoline
from benchmarks.measured_tables import FOLDER
from isoline import reports
from isoline.reports import figures

BUILT_IN = {"weld-ni": ["yield >= 400", "transition < -10"], "cct": ["hardness 350..450"], "aa6082-demo": []}
TABLES = {
    "concrete.xls": (["Concrete compressive strength"], ["strength >= 40"]),
    "tempering.csv": (["Final hardness"], ["hardness 35..45"]),
    "aluminium.csv": (["Yield Strength", "Elongation"], ["yield >= 400", "elongation >= 8"]),
}


def main():
    drawing, render = [], figures.render

    def timed(*arguments, **options):
        start = time.process_time()
        picture = render(*arguments, **options)
        drawing.append(time.process_time() - start)
        return picture

    figures.render = timed
    cases = [(isoline.load(name), specs) for name, specs in BUILT_IN.items()]
    cases += [(isoline.fit(FOLDER / name, outputs), specs) for name, (outputs, specs) in TABLES.items()]
    print("| Model | Inputs | Figures | Seconds | Drawing |\n|---|---|---|---|---|")
    for model, specs in cases:
        drawing.clear()
        start = time.process_time()
        document = reports.build(model, specs)
        for form in reports.FORMS:
            reports.render(document, form)
        spent = time.process_time() - start
        print(f"| `{model.name}` | {len(model.inputs)} | {len(drawing)} | {spent:.1f} | {sum(drawing) / spent:.0%} |")


if __name__ == "__main__":
    main()
