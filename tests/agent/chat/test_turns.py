import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoline import Chat, load
from isoline.agent import inquiry, welds
from isoline.agent.compound import split
from isoline.agent.suggestions import suggestions
from isoline.estimators.catalogue import BUILT_IN
from isoline.explainers.query import Query


def last_answer(model, *questions):
    chat = Chat(model)
    return [chat.ask(question) for question in questions][-1]


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("compare Mn and Ni for strength, then give me the best window", 2),
        ("yield at 1.2 Mn and 2 Ni, then at 1.6 Mn", 2),
        ("What is the best Mn for toughness and how reliable is that?", 2),
        ("map yield; rank the inputs for tensile and also show the effect of Ni", 3),
        ("If Mn is 1.2 and Ni is 2, then what is the yield?", 1),
        ("What if Mn is 1.2 and Ni is 2, then what is the yield?", 1),
        ("Set Mn to 1.2 and Ni to 2, then tell me the yield", 1),
        ("yield and also tensile at 1.2 Mn and 2 Ni", 1),
        ("We ran 1.2 Mn, then 1.6. What happened to yield?", 1),
        ("Is yield higher at 1.6 Mn then at 1.2?", 1),
        ("what is the yield then", 1),
    ],
)
def test_a_question_is_cut_only_between_requests(question, parts):
    assert len(split(load("weld-ni"), question)) == parts


def test_a_later_part_uses_the_point_that_an_earlier_one_found():
    answer = last_answer("weld-ni", "best Mn and Ni for toughness, then tell me the yield there")
    best, there = answer.facts
    assert (there.query.kind, there.query.outputs, there.query.at) == ("predict", ("yield_strength",), best.found)
    assert f"{load('weld-ni').predict(dict(best.found))['yield_strength'][0]:.0f} MPa" in answer.text


def test_a_search_after_a_comparison_keeps_to_the_elements_compared():
    answer = last_answer("weld", "compare Ni and Mo for strength, then give me the window for yield over 550 MPa")
    done = {(facts.query.kind, facts.model.inputs[1].name) for facts in answer.facts}
    assert done == {(kind, element) for kind in ("effect", "window") for element in ("Ni", "Mo")}
    assert "(2)" in answer.text


def test_eight_models_in_one_part_leave_room_for_the_next():
    answer = last_answer("weld", "which elements matter most for yield, then which element gives the best toughness")
    assert "(2)" in answer.text
    assert "Only the 2 leading models" in answer.text


def test_later_parts_wait_for_the_reply_to_an_earlier_one():
    chat = Chat("weld-ni")
    assert chat.ask("which settings meet our spec, then rank the inputs for tensile").status == "clarify"
    assert [facts.query.kind for facts in chat.ask("yield over 450 MPa").facts] == ["window", "rank"]


def test_a_new_question_drops_the_waiting_parts():
    questions = "which settings meet our spec, then rank the inputs", "What is the yield at 1.2 Mn and 2 Ni?"
    assert len(last_answer("weld-ni", *questions).facts) == 1


def test_an_unclear_later_part_is_asked_about_under_the_answer():
    chat = Chat("weld-ni")
    assert "For the next part: What limit" in chat.ask("map yield, then show which settings meet our spec").text
    assert chat.ask("over 450 MPa").query.kind == "window"


def test_steps_are_bounded():
    answer = last_answer("weld-ni", ", then ".join(f"yield at 1.{digit} Mn and 2 Ni" for digit in range(5)))
    assert (answer.status, answer.text) == ("declined", "That is more than 4 analyses. Ask for them in two questions.")


def test_a_declined_part_leaves_the_conversation_where_it_was():
    turns = "yield at 1.2 Mn and 2 Ni", "yield at 1.6 Mn and 3 Ni, then at 9 Ni", "and tensile?"
    assert last_answer("weld-ni", *turns[:2]).status == "declined"
    assert last_answer("weld-ni", *turns).query.at == {"Mn": 1.2, "Ni": 2}


def test_an_interrupted_turn_changes_nothing(monkeypatch):
    chat = Chat("weld")
    chat.ask("yield at 1.2 Mn and 2 Ni")
    before = chat.context

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(inquiry, "built_in", interrupt)
    with pytest.raises(KeyboardInterrupt):
        chat.ask("tensile at 1.6 Mn and 0.5 Mo")
    assert (chat.context, len(chat.turns)) == (before, 1)


def test_weld_carries_a_question_to_the_next_element():
    answer = last_answer("weld", "How does Ni affect toughness at 1.6 Mn?", "and Mo?")
    assert answer.facts[0].model is welds.member("Mo")
    assert answer.query == Query("effect", ("transition_temperature",), ("Mo",), {"Mn": 1.6})


def test_a_typed_query_can_be_followed_up():
    chat = Chat("weld-ni")
    chat.run(Query("predict", ("yield_strength",), at={"Mn": 1.2, "Ni": 2}))
    answer = chat.ask("why?")
    assert (answer.query.kind, answer.query.at) == ("why", {"Mn": 1.2, "Ni": 2})


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["yield at 1.2 Mn and 2 Ni", "and at 1.6 Mn?", "in ksi"], {"kind": "change", "end": {"Mn": 1.6}}),
        (["effect of Ni on yield at 0.8 Mn", "and at 1.6?"], {"at": {"Mn": 0.8}, "end": {"Mn": 1.6}}),
        (["map yield", "map tensile"], {"kind": "map", "outputs": ("yield_strength", "tensile_strength")}),
    ],
)
def test_the_last_two_answers_are_compared_in_one_analysis(turns, expected):
    query = last_answer("weld-ni", *turns, "compare that with the last plot").query
    assert {name: getattr(query, name) for name in expected} == expected


def test_unlike_answers_are_set_side_by_side():
    turns = (
        "map yield",
        "rank the inputs for tensile",
        "what ranges does the model cover?",
        "compare the last two plots",
    )
    assert [facts.query.kind for facts in last_answer("weld-ni", *turns).facts] == ["map", "rank"]
    assert last_answer("weld-ni", "map yield", "compare that with the last plot").status == "clarify"


@pytest.mark.parametrize("name", ["weld", *BUILT_IN, "a table"])
def test_each_suggestion_is_answered_in_any_order(name, steel):
    chat = Chat(steel if name == "a table" else name)
    offered = suggestions(chat.subject)
    assert len(offered) == 5 + chat.subject.card.from_table
    for question in (*offered, offered[0]):
        assert chat.ask(question).status == "answered", question


REQUESTS = [
    *("map yield", "how does Ni affect toughness", "and Mo?", "which elements matter most", "in ksi", "why?"),
    *("yield at 1.2 Mn and 0.5 Cr", "best toughness", "compare that with the last plot", "how reliable is that"),
    *("what Mn gives 500 MPa yield", "and at 1.6?", "yield over 500 MPa", "tell me a joke", "2"),
]


@given(st.lists(st.lists(st.sampled_from(REQUESTS), min_size=1, max_size=3).map(", then ".join), max_size=3))
def test_any_conversation_keeps_its_answers_short_and_checked(questions):
    chat = Chat("weld", audience="student")
    for answer in map(chat.ask, questions):
        assert len(answer.text.split()) < 250
        assert (answer.status == "answered") == bool(answer.facts)
        assert answer.withheld == 0
