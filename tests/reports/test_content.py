import hashlib
import math
import re
from collections import Counter
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isoline
from isoline import reports
from isoline.agent.narrator import rankings
from isoline.crosscheck.claims import Equals, Value
from isoline.crosscheck.judge import judge
from isoline.data.formula import Formula, Rule
from isoline.errors import BadValueError, IsolineError
from isoline.explainers.query import Limit
from isoline.reports.document import Figure, Heading, Paragraph, Table
from isoline.reports.specs import window_query

pytestmark = pytest.mark.usefixtures("unplotted")


def section(document, title):
    """Its blocks, as far as the next heading of its level."""
    start, heading = next(pair for pair in enumerate(document.blocks) if getattr(pair[1], "text", "") == title)
    rest = document.blocks[start + 1 :]
    ends = (place for place, one in enumerate(rest) if isinstance(one, Heading) and one.level <= heading.level)
    return rest[: next(ends, None)]


def sentences(blocks):
    return [sentence for block in blocks if isinstance(block, Paragraph) for sentence in block.sentences]


def words(blocks):
    return " ".join(sentence.text for sentence in sentences(blocks))


def appendix(document):
    return dict(section(document, "Appendix: how this report was made")[0].rows)


def test_the_equations_quarrel_with_the_welds_opens_the_report(weld):
    assert weld.blocks[0].style == "warning"
    assert "Ni on yield strength" in weld.blocks[0].text
    # 3 wt% at the welds' 34 MPa per wt%.
    assert "yield strength rises by 26 MPa (measured: rises by 103 MPa)" in words(section(weld, "Findings"))
    assert reports.build("weld-ni-measured").blocks[0] == Heading("Findings")


def test_every_result_in_the_text_holds_and_has_its_evidence(weld):
    model, told = isoline.load("weld-ni"), sentences(weld.blocks)
    assert all(judge(model, claim).holds for sentence in told for claim in sentence.claims)
    with_results = [sentence for sentence in told if re.search(r"\d MPa|\b(rises|falls|largest)\b", sentence.text)]
    assert len(with_results) > 25
    assert [sentence.text for sentence in with_results if not sentence.evidence] == []


def test_a_finding_that_fails_the_check_is_withheld_and_counted(monkeypatch):
    def wrong(writer, facts):
        writer.claim(Value("yield_strength"), Equals(999, "MPa"), facts.held)
        writer.say("lead", "yield strength is 999 MPa")

    monkeypatch.setattr(rankings, "in_brief", wrong)
    document = reports.build("weld-c", outputs=["yield"])
    assert "999" not in words(document.blocks)
    assert appendix(document)["Check"].endswith("1 withheld")


def test_a_table_reads_as_a_report(steel):
    document = reports.build(steel, ["hardness >= 280"])
    findings = words(section(document, "Findings"))
    assert findings.startswith("C has the largest effect on final hardness, followed by soak time.")
    assert "Cr has no clear effect on final hardness" in words(section(document, "What matters most"))
    shown = [words(document.blocks), *(block.caption for block in document.blocks if isinstance(block, Figure | Table))]
    assert not re.search("_|Understood as", " ".join(shown))
    assert max(Counter(sentence.text for sentence in sentences(document.blocks)).values()) == 1


def test_questions_without_an_answer_stay_in_sight(weld):
    assert section(weld, "Is strength over 500?")[0].label == "Not answered, as the question is unclear"
    assert section(weld, "What is the fatigue life?")[0].label == "Declined"
    assert len(weld.shortcomings) == 2
    expected = isoline.load("weld-ni").predict({"Mn": 1.4, "Ni": 2})["yield_strength"][0]
    assert f"yield strength is {expected:.0f} MPa" in words(section(weld, "What is the yield at 1.4 Mn and 2 Ni?"))


def test_one_questions_values_do_not_reach_the_next():
    questions = ["Yield at 1.7 Mn and 0.05 C?", "And the tensile strength?"]
    assert "1.7" not in words(section(reports.build("weld-c", questions=questions, outputs="yield"), questions[1]))


def test_synthetic_data_is_called_so_first_and_in_every_caption(steel, monkeypatch):
    monkeypatch.setattr(steel, "card", replace(steel.card, synthetic=True))
    chat = isoline.Chat(steel)
    chat.ask("Which inputs matter most?")
    for document in (reports.build(steel), reports.of_conversation(chat)):
        assert document.blocks[0].label == "Synthetic data"
        assert {
            block.caption.endswith("Synthetic data.") for block in document.blocks if isinstance(block, Figure)
        } == {True}


def test_an_output_that_was_not_learnt_gets_a_warning_and_no_effects(table):
    document = reports.build(isoline.fit(table, ["Noise"], ["C", "Cr"]), ["Noise >= 40"])
    assert "no better than guessing the mean" in document.blocks[0].text
    assert not re.search("rises|falls|largest|Aim for", words(document.blocks))


@pytest.mark.parametrize("count", [1, 25])
def test_the_length_does_not_follow_the_number_of_inputs(count):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(1, 2, (90, count)).round(2), columns=[f"Dial {n + 1}" for n in range(count)])
    frame["Strength (MPa)"] = frame.to_numpy() @ np.geomspace(200, 20, count) + random.normal(0, 2, 90)
    document = reports.build(isoline.fit(frame, ["Strength"], estimator="cae"))
    assert "Dial 1" in words(section(document, "Findings")).title()
    assert len(words(section(document, "Findings")).split()) < 200
    assert len(words(document.blocks).split()) < 900


def test_phases_are_told_once_along_the_cooling_rate():
    document = reports.build("cct", ["hardness >= 450"], at={"grade": "4140"})
    assert "cooling rate 100 °C/s" in words(section(document, "Findings"))
    assert "For 4140" in words(section(document, "Findings"))
    assert "Martensite rises" in words(section(document, "The phases against cooling rate"))
    assert words(section(document, "Where the model cannot be trusted")).count("No measured steel has") == 1


def test_the_appendix_hashes_what_the_model_rests_on(weld, steel, monkeypatch):
    equations = files("isoline.data").joinpath("weld_equations.toml").read_bytes()
    assert hashlib.sha256(equations).hexdigest() in appendix(weld).values()
    monkeypatch.setattr(steel, "card", replace(steel.card, fingerprint=""))
    before = appendix(reports.build(steel))["SHA-256 of the records"]
    monkeypatch.setattr(steel, "records", replace(steel.records, y=steel.records.y + 1e-6))
    assert appendix(reports.build(steel))["SHA-256 of the records"] != before


@pytest.mark.parametrize(
    ("spec", "limit"),
    [
        ("yield >= 480", Limit("yield_strength", low=480)),
        ("UTS 550..650", Limit("tensile_strength", 550, 650)),
        ("550 ≤ Rm ≤ 650 MPa", Limit("tensile_strength", 550, 650)),
        ("transition < -40 °C", Limit("transition_temperature", high=-40)),
        ("transition < −40 °F", Limit("transition_temperature", high=-40)),
    ],
)
def test_specs_as_engineers_type_them(spec, limit):
    assert window_query(isoline.load("weld-ni"), [spec], {}).limits == (limit,)


@given(st.integers(-999, 999), st.integers(1, 500), st.sampled_from(["..", " to ", " .. "]))
def test_a_range_keeps_its_ends(low, width, between):
    query = window_query(isoline.load("weld-ni"), [f"transition {low}{between}{low + width}", "Mn <= 1.4"], {})
    assert query.limits == (Limit("transition_temperature", low, low + width), Limit("Mn", -math.inf, 1.4))


@pytest.mark.parametrize(
    "specs",
    [
        ["yield > 480 °C"],
        ["elongation > 20"],
        ["yield"],
        ["Mn < 1.4"],
        ["yield > 500", "yield < 400"],
        ["yield > 1"] * 21,
    ],
)
def test_a_spec_that_cannot_be_met_as_written_is_refused(specs):
    with pytest.raises(IsolineError, match=r"^[^\n]+$"):
        reports.build("weld-ni", specs)


def test_too_many_questions_and_the_weld_family_are_refused():
    with pytest.raises(BadValueError, match="50 questions"):
        reports.build("weld-ni", questions=["Why?"] * 51)
    with pytest.raises(BadValueError, match="Name one"):
        reports.build("weld")


def test_a_conversation_shows_what_was_said_at_the_time():
    chat = isoline.Chat("weld")
    first = chat.ask("Which element raises yield most?")
    chat.ask("What is the fatigue life?")
    document = reports.of_conversation(chat)
    told = section(document, "Which element raises yield most?")
    assert words(told).split() == first.text.split()
    assert all(sentence.evidence for sentence in sentences(told) if "MPa" in sentence.text)
    assert section(document, "What is the fatigue life?")[0].label == "Declined"
    # As an earlier release might have put it.
    chat.turns[0].answer["blocks"][0]["sentences"][0] = {"text": "Mo led then.", "by": "built-in", "claims": 1}
    assert "Mo led then." in words(reports.of_conversation(chat).blocks)


def test_a_plant_log_gives_its_step_and_the_failures_to_each_side_and_none_of_it_goes_to_the_llm(table):
    class Listening(isoline.LLM):
        heard = ""

        def complete(self, messages, schema=None):
            self.heard += str(messages)
            return "Nothing to add."

    log = pd.concat([table] * 2, ignore_index=True).drop(columns="Noise")
    log[["C (wt%)", "soak_time (min)"]] += np.random.default_rng(1).normal(0, [0.003, 0.5], (120, 2))
    log["Heat"], log["Date"] = [f"CANARY{n}" for n in range(120)], pd.date_range("2026-01-01", periods=120)
    log.loc[60:, "final_hardness (HV)"] -= 30
    llm = Listening("mock", "http://127.0.0.1:9/v1", images=False)
    findings = words(
        section(reports.build(isoline.fit(log, ["final_hardness"]), ["hardness >= 230"], llm=llm), "Findings")
    )
    failed = log["final_hardness (HV)"] < 230
    assert "stepped down by 30 HV on 2 March 2026" in findings
    assert f"{failed.sum()} of 120 heats failed" in findings
    assert f"{100 * failed[60:].mean():.0f}% for the heats from 2 March 2026 on" in findings
    assert "final hardness" in llm.heard
    assert not re.search("CANARY|March|failed", llm.heard)


def test_a_recipes_spec_is_the_default_and_the_users_replaces_it(steel, monkeypatch):
    specs = {"final_hardness": Rule(Formula("`final_hardness`"), low=260)}
    monkeypatch.setattr(steel, "card", replace(steel.card, practice=replace(steel.card.practice, specs=specs)))
    assert window_query(steel, ["C <= 0.4"], {}).limits == (Limit("C", high=0.4), Limit("final_hardness", low=260))
    assert window_query(steel, ["hardness <= 250"], {}).limits == (Limit("final_hardness", high=250),)


def test_concrete_has_a_tolerance_on_each_side_and_no_figure_that_goes_unqualified(shared):
    model = isoline.fit(shared("data/concrete.xls"), ["Concrete compressive strength"])
    document = reports.build(model, ["strength >= 40"])
    assert "± 0 " not in words(document.blocks)
    assert re.search(r"With water from 14\d to 2\d\d kg/m³, strength falls by \d+ MPa\.", words(document.blocks))
    assert "With age from 3 to 200 days" in words(section(document, "Findings"))
    # The weakest mix measured 2.3 MPa.
    assert min(map(int, re.findall(r"ranges from (\d+)", words(document.blocks)))) > 2


def test_an_input_with_no_room_in_the_window_is_held(shared):
    model = isoline.fit(shared("data/tempering.csv"), ["Final hardness"])
    window = isoline.Chat(model).ask("where is final hardness between 35 and 45?").facts[0].box
    assert all(limit.low < limit.high for limit in window.ranges)


def test_experiments_have_no_failure_rate_but_a_plant_with_nothing_to_choose_has(steel, table):
    assert not re.search("failure|rows failed|Ppk", words(reports.build(steel, ["hardness >= 260"]).blocks))
    plant = isoline.fit(table.drop(columns="Noise").assign(Heat=[f"H{n}" for n in range(60)]), ["final_hardness"])
    practice = replace(plant.card.practice, given=tuple(variable.name for variable in plant.inputs))
    plant.card = replace(plant.card, practice=practice)
    told = words(reports.build(plant, ["hardness >= 260"]).blocks)
    assert f"{(table['final_hardness (HV)'] < 260).sum()} of 60 heats failed" in told


def test_ten_rows_give_a_provisional_report(table):
    assert "only 10 " in reports.build(isoline.fit(table[:10], ["final_hardness"], ["C"])).blocks[0].text


def test_a_report_speaks_in_the_unit_of_its_specification():
    document = reports.build("weld-ni", ["yield >= 58 ksi"], outputs="yield")
    assert "yield strength of at least 58 ksi" in words(section(document, "Findings"))
    assert "MPa" not in words(document.blocks)


def test_the_doubts_are_those_of_this_table():
    random = np.random.default_rng(0)
    carbon, chromium, soak = random.uniform([0.1, 0.2, 10], [0.6, 1.2, 60], (200, 3)).T
    frame = pd.DataFrame({"C (wt%)": carbon, "Cr (wt%)": chromium, "Soak (min)": soak})
    frame["Mo (wt%)"] = chromium / 4 + random.uniform(0, 0.15, 200)
    frame["V (wt%)"] = np.r_[0.2, 0.15, np.zeros(198)]
    frame["Hardness (HV)"] = 200 + 300 * carbon + 400 * frame["V (wt%)"] + random.normal(0, np.where(soak > 50, 15, 3))
    document = reports.build(isoline.fit(frame.round(3), ["Hardness"]))
    told = words(section(document, "Where the model cannot be trusted"))
    assert "only 2 have V above 0 wt%" in told
    assert "Cr and Mo move together" in told
    assert re.search(r"largest with soak of at least (49|50|51)", told)
    assert "Too few records differ in V" in words(section(document, "What matters most"))
    tests = section(document, "Which tests would help")[-1]
    assert len(set(zip(*(row[2:] for row in tests.rows), strict=True))) == 3
    assert "[]" not in document.blocks[-1].text
