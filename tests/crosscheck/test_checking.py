import gc
import json
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isoline
from isoline.crosscheck.checking import MAX_CHARACTERS
from isoline.crosscheck.claims import Claim, Equals, Quote
from isoline.crosscheck.reading.sentences import split
from isoline.crosscheck.reading.vocabulary import PHRASES
from isoline.errors import BadValueError, UnknownNameError
from isoline.language.names import WORDS
from isoline.language.phrases import expand

AT = {"Mn": 1.2, "Ni": 2.0}


def verdicts(model, text, at=AT, **options):
    return [sentence.verdict for sentence in isoline.check(model, text, at, **options).sentences]


def test_a_wrong_number_is_marked_and_corrected(weld):
    text = "Hello.\n\nYS is 490 MPa and UTS is **610 MPa**."
    report = isoline.check(weld, text, AT)
    (fault,) = report.sentences[1].faults
    assert text[fault.start : fault.end] == fault.stated == "610 MPa"
    assert fault.says == "At Mn 1.2 wt% and Ni 2 wt%, tensile strength is 571 MPa."
    assert report.fixed().startswith("Hello.\n\nAt Mn 1.2 wt% and Ni 2 wt%, yield strength is 490 MPa. At")
    assert json.loads(json.dumps(report.to_dict()))["verdict"] == "contradicted"


@pytest.mark.parametrize(
    "text",
    [
        "Mn lowers the yield strength.",
        "Each 0.1% Mn adds 40 MPa of yield.",
        "Going to 1.6% Mn lowers UTS by 59 MPa.",
        "At 2% Ni, toughness improves steadily with Mn.",
        "At 2% Ni, toughness is best near 1.6% Mn.",
        "Ni matters more than Mn for yield strength.",
        "Yield strength never exceeds 550 MPa.",
    ],
)
def test_a_suggested_correction_is_itself_supported(weld, text):
    report = isoline.check(weld, text, AT)
    assert report.verdict == "contradicted"
    assert isoline.check(weld, report.fixed(), AT).verdict == "supported", report.fixed()


def test_a_sentence_says_which_earlier_ones_it_leans_on(weld):
    text = "Take 1.4% Mn. The yield strength is 519 MPa. It rises with Ni. At 1.0% Mn and 2% Ni, UTS is 541 MPa."
    report = isoline.check(weld, text, AT)
    assert [s.verdict for s in report.sentences] == ["background", "supported", "supported", "supported"]
    assert [s.leans_on for s in report.sentences] == [(), (0,), (0, 1), ()]


def test_a_value_that_is_right_only_without_an_earlier_condition_must_say_so(weld):
    opening = "At 1.4% Mn the yield strength is 519 MPa. "
    assert verdicts(weld, opening + "The UTS is 600 MPa.") == ["supported", "supported"]
    assert verdicts(weld, opening + "The UTS is 571 MPa.") == ["supported", "unverified"]
    assert verdicts(weld, opening + "The UTS here is 571 MPa.") == ["supported", "supported"]


def test_values_that_no_later_sentence_uses_are_not_background(weld):
    assert verdicts(weld, "The weld has 1.6% Mn.") == ["unverified"]
    assert verdicts(weld, "The weld has 1.2% Mn.") == ["background"]


def test_the_output_and_input_under_discussion_fill_a_bare_sentence(weld):
    assert verdicts(weld, "It rises.") == ["unverified"]
    assert verdicts(weld, "It rises.", output="UTS", input="Ni") == ["supported"]
    assert verdicts(weld, "It falls.", output="UTS", input="Ni") == ["contradicted"]


def test_a_known_sentence_is_judged_by_its_claims(weld):
    def known(figure):
        return {
            "Mn's Shapley share is 12 MPa.": [Claim(Quote("the share", figure, "MPa"), Equals.written("12", "MPa"))]
        }

    text = "Mn's  shapley share is **12 MPa**."
    assert [verdicts(weld, text, known=table) for table in ({}, known(12.2), known(30))] == [
        ["unverified"],
        ["supported"],
        ["contradicted"],
    ]


def test_an_alias_names_a_variable(weld):
    text = "More Mangan raises the Streckgrenze."
    assert verdicts(weld, text) == ["unverified"]
    assert verdicts(weld, text, aliases={"Mangan": "Mn", "Streckgrenze": "YS"}) == ["supported"]
    with pytest.raises(UnknownNameError, match="Unknown variable 'Mg'"):
        verdicts(weld, text, aliases={"Mangan": "Mg"})


@pytest.mark.parametrize(
    "text",
    [
        "The yield strength is 490 MPa after heat treatment.",
        "The 47 J transition temperature is -56 °C.",
        "With 0.5% copper the yield strength is 490 MPa.",
        "The hardness rises with Mn.",
        "Mn raises the yield strength by refining the grain.",
        "At 2.5% Mn the yield strength is 660 MPa.",
        "The 95% interval of yield strength is 414 to 566 MPa.",
    ],
)
def test_what_the_model_cannot_vouch_for_is_unverified(weld, text):
    assert verdicts(weld, text) == ["unverified"]


@given(st.from_regex(r"zq[a-z]{3,6}", fullmatch=True), st.integers(0, 10))
def test_an_unknown_word_anywhere_stops_a_sentence_passing(weld, word, place):
    words = ["Raising", "Mn", "to", "1.4%", "lifts", "the", "UTS", "by", "29", "MPa"]
    assert verdicts(weld, " ".join(words)) == ["supported"]
    assert verdicts(weld, " ".join([*words[:place], word, *words[place:]])) != ["supported"]


def test_no_phrase_swallows_a_denial():
    """A phrase hides the words inside it, so one with "no" or "not" must be in a class that accounts for that."""
    tables = (*PHRASES.items(), *WORDS["classes"].items())
    classes = {}
    for tag, key in ((tag, key) for tag, patterns in tables for pattern in patterns for key in expand(pattern)):
        classes.setdefault(key, set()).add(tag)
    accounted = {"not", "above", "below", "flat", "turn", "bent", "unreadable", "says_low", "same"}
    hidden = {
        " ".join(key)
        for key, tags in classes.items()
        if {"no", "not", "none", "nothing"} & set(key) and not tags & accounted
    }
    assert hidden == {"no .", "no . 1", "no doubt", "no matter", "no problem", "no surprise", "not only"}


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It is approx. 1.2 wt.% Mn, e.g. here. Next one!", ["It is approx. 1.2 wt.% Mn, e.g. here.", "Next one!"]),
        ("# Title\r\n\r\n- one\r\n  goes on\r\n2. Two", ["Title", "one\r\n  goes on", "Two"]),
        ("YS 490\nUTS 571", ["YS 490", "UTS 571"]),
        ("In order:\n1. Mn\n2. Ni", ["In order:\n1. Mn\n2. Ni"]),
        ("| A | B |\n|---|---|\n| 1 | 2 |", ["| A | B |", "| 1 | 2 |"]),
    ],
)
def test_sentences_are_cut_as_a_reader_would(text, sentences):
    assert [text[sentence.start : sentence.end] for sentence in split(text)] == sentences


def test_empty_enormous_and_wrong_texts_get_a_clear_result(weld):
    assert isoline.check(weld, " \n").sentences == ()
    assert isoline.check(weld, "").verdict == "background"
    (sentence,) = isoline.check(weld, "Mn raises strength and " * 20_000).sentences
    assert (sentence.verdict, sentence.says) == ("unverified", "It is over 1,000 characters long. Split it.")
    with pytest.raises(BadValueError, match="Check it in parts"):
        isoline.check(weld, "a" * (MAX_CHARACTERS + 1))
    with pytest.raises(BadValueError, match="must be a string"):
        isoline.check(weld, b"YS is 490 MPa")


def test_a_cached_reader_does_not_keep_its_model_alive():
    from isoline.estimators.weld import WeldEquation

    model = WeldEquation("C")
    isoline.check(model, "Mn raises strength.")
    reference = weakref.ref(model)
    del model
    gc.collect()
    assert reference() is None


def well_formed(model, text, at):
    report = isoline.check(model, text, at)
    for sentence in report.sentences:
        assert text[sentence.start : sentence.end] == sentence.text
        assert all(text[finding.start : finding.end] == finding.stated for finding in sentence.findings)
        assert sentence.verdict != "supported" or all(finding.holds and finding.claims for finding in sentence.findings)
        assert sentence.verdict not in ("contradicted", "unverified") or sentence.says
    assert report.verdict == "contradicted" or report.fixed() == text


@settings(max_examples=150)
@given(st.text() | st.binary().map(lambda junk: junk.decode("latin-1")))
def test_any_text_gets_a_well_formed_report(weld, text):
    well_formed(weld, text, AT)


ONE_OF_EACH_CLASS = [
    " ".join(next(expand(patterns[0]))) for patterns in (*PHRASES.values(), *WORDS["classes"].values())
]
NAMES = ["carbon", "hold time", "temperature", "oil", "water", "quench medium", "hardness", "tougher", "it"]
FIGURES = ["0", "-1", "1e99", "0.3%", "550 °C", "60 min", "330 HV", "5 J", "0.2–0.4", ",", ".", "(", ")", "|", "\n"]


@settings(max_examples=400)
@given(st.lists(st.one_of(map(st.sampled_from, (ONE_OF_EACH_CLASS, NAMES, FIGURES))), max_size=14), st.booleans())
def test_any_jumble_of_known_words_gets_a_well_formed_report(model_named, words, has_point):
    well_formed(model_named("temper"), " ".join(words), {"Carbon": 0.3, "Hold time": 60} if has_point else None)


@pytest.mark.parametrize("lead", ["After PWHT:\n- ", "## In seawater\n\n", "These are false:\n- ", "It was annealed. "])
def test_a_true_sentence_does_not_pass_under_terms_that_were_not_read(weld, lead):
    sentence = isoline.check(weld, f"{lead}Mn raises the yield strength.").sentences[-1]
    assert (sentence.verdict, sentence.leans_on) == ("unverified", (0,))


def test_unread_terms_end_at_the_next_heading(weld):
    report = isoline.check(weld, "## After PWHT\n\nMn raises YS.\n\n## Summary\n\nMn raises YS.")
    assert [sentence.verdict for sentence in report.sentences[1::2]] == ["unverified", "supported"]


def test_no_answer_keeps_its_model_alive():
    from isoline.data.aa6082 import OUTPUTS, plant_log

    model = isoline.fit(plant_log().iloc[:60], OUTPUTS)
    for question in ("mean yield", "highest yield with Si + Mg under 1.8", "what does Si do to yield?"):
        assert isoline.Chat(model).ask(question).status == "answered"
    reference = weakref.ref(model)
    del model
    gc.collect()
    assert reference() is None
