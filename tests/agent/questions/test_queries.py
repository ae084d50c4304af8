"""Each case gives the whole Query, so that nothing can be added or lost unseen."""

from dataclasses import replace

import pytest

import isoline
from isoline.agent.questions import read_question
from isoline.explainers.query import Limit, Query

YS, UTS, TT = "yield_strength", "tensile_strength", "transition_temperature"
ALL = (YS, UTS, TT)
AT = {"Mn": 1.2, "Ni": 2.0}
POINT = "yield at 1.2 Mn, 2 Ni"
FT, CT, YIELD = "Finishing temp", "Coiling temp", "Yield strength"


def change(outputs, at, **moves):
    start, end = ({name: pair[side] for name, pair in moves.items()} for side in (0, 1))
    return Query("change", outputs, tuple(moves), at, start, end)


WELD = {
    "yeild for Mn=1,2 nickle 2": Query("predict", (YS,), at=AT),
    "Mn/Ni = 1.2/2, mechanical properties?": Query("predict", ALL, at=AT),
    "Heat 4471 (E8018): 1.2 mang, 2Ni. 0.2% proof stress?": Query("predict", (YS,), at=AT),
    "UTS with both at 1.5": Query("predict", (UTS,), at={"Mn": 1.5, "Ni": 1.5}),
    "2¼Ni 1.2Mn yld": Query("predict", (YS,), at={"Mn": 1.2, "Ni": 2.25}),
    "yield, not UTS, at 1.4 Mn, sorry 1.2 Mn, and 2 Ni": Query("predict", (YS,), at=AT),
    "will 1.2 Mn 2 Ni give 100 J at -40?": Query("predict", (TT,), at=AT, limits=(Limit(TT, high=-40),)),
    "as-welded yield at 1.2 Mn, 2 Ni, 0.045 C, 1 kJ/mm, 200 °C interpass": Query("predict", (YS,), at=AT),
    "the 100 joule temp for 1.2 Mn 2 Ni": Query("predict", (TT,), at=AT),
    "74 ft-lb transition for 1.2 Mn 2 Ni": Query("predict", (TT,), at=AT),
    "Why does Ni hurt toughness at 1.7 Mn?": Query("effect", (TT,), ("Ni",), {"Mn": 1.7}),
    "dUTS/dMn at Mn 1.2, Ni 2": Query("effect", (UTS,), ("Mn",), AT),
    "yield gained per 0.1 Mn": Query("effect", (YS,), ("Mn",)),
    "does toughness get worse above 1.4 Mn?": Query("effect", (TT,), ("Mn",), limits=(Limit("Mn", low=1.4),)),
    "effect of Ni on yield at 0.8 vs 1.6 Mn": Query("effect", (YS,), ("Ni",), {"Mn": 0.8}, end={"Mn": 1.6}),
    "UTS going to 3 Ni from 1, Mn 1.2": change((UTS,), {"Mn": 1.2}, Ni=(1, 3)),
    "yield with 1.0 rather than 1.5 Mn": change((YS,), {}, Mn=(1.5, 1.0)),
    "From 1.2 Mn, 2 Ni, knock 0.3 off the Mn and double the Ni": change(ALL, {}, Mn=(1.2, 0.9), Ni=(2, 4)),
    "add 0.3 Mn to a 1.0 Mn weld": change(ALL, {}, Mn=(1.0, 1.3)),
    "Mn went up by 0.3 to 1.3": change(ALL, {}, Mn=(1.0, 1.3)),
    "is 1.6 Mn better than 1.2 for toughness?": change((TT,), {}, Mn=(1.6, 1.2)),
    "per wt%, is Ni a stronger lever on yield than Mn?": Query("rank", (YS,), ("Ni", "Mn"), basis="unit"),
    "top 2 factors for UTS, ±5% on each": Query("rank", (UTS,), basis="percent"),
    "what makes 1.2 Mn 2 Ni so brittle?": Query("why", (TT,), at=AT),
    "can I trust the yield at 1.2 Mn 2 Ni?": Query("reliability", (YS,), at=AT),
    "where should we test next?": Query("reliability", ALL, topic="next test"),
    "contours of UTS": Query("map", (UTS,)),
    "toughest weld with Ni no higher than 2": Query(
        "optimise", (TT,), limits=(Limit("Ni", high=2),), goals={TT: "min"}
    ),
    "worst case toughness": Query("optimise", (TT,), goals={TT: "max"}),
    "trade-off between yield and toughness": Query("optimise", (YS, TT), goals={YS: "max", TT: "min"}),
    "max yield without the transition going above -40": Query(
        "optimise", (YS, TT), limits=(Limit(TT, high=-40),), goals={YS: "max"}
    ),
    "keep UTS from exceeding 650": Query("window", (UTS,), limits=(Limit(UTS, high=650),)),
    "tougher than -40 °C": Query("window", (TT,), limits=(Limit(TT, high=-40),)),
    "500 MPa min yield, 95% sure": Query("window", (YS,), limits=(Limit(YS, low=500),), chance=0.95),
    "UTS 600 +/- 20": Query("window", (UTS,), limits=(Limit(UTS, 580, 620),)),
    "least Ni that still gets -50 C at 0.8 Mn": Query("inverse", (TT,), ("Ni",), {"Mn": 0.8}, target=-50),
    "I'm at 1.2 Mn 2 Ni and need 520 yield. How much more Mn?": Query("inverse", (YS,), ("Mn",), {"Ni": 2}, target=520),
    "what range of Ni is this valid for?": Query("about", ALL, ("Ni",), topic="ranges"),
    "what heat input were the welds made at?": Query("about", ALL),
    "yield at manganese one point two, nickel two point oh": Query("predict", (YS,), at=AT),
    "yield for 1,2 Mangan und 2 Nickel, before I sign off": Query("predict", (YS,), at=AT),
    "can I hang my hat on the yield at 1.2 Mn 2 Ni?": Query("reliability", (YS,), at=AT),
    "the price of nickel is up. Yield at 1.2 Mn 2 Ni?": Query("predict", (YS,), at=AT),
    "yield if I cut Mn by 0.3": change((YS,), {}, Mn=(1.2, 0.9)),
    "yield if I raise Mn by 0.3 and lower Ni by 0.5": change((YS,), {}, Mn=(1.2, 1.5), Ni=(2, 1.5)),
    "we reduce Mn from 1,4 on 0,8. How shifts the UTS?": change((UTS,), {}, Mn=(1.4, 0.8)),
    "minimum yield I can guarantee at 1.2 Mn 2 Ni": Query("predict", (YS,), at=AT),
    "Rank inputs per unit for yield": Query("rank", (YS,), basis="unit"),
    "which input matters least for yield?": Query("rank", (YS,), least_first=True),
    "rank the inputs from most to least important for yield": Query("rank", (YS,)),
    "lowest Ni that keeps yield above 520 with 95% confidence": Query(
        "window", (YS,), ("Ni",), limits=(Limit(YS, low=520),), chance=0.95
    ),
    "how much Ni for 520 yield at 1.2 Mn with 95% confidence": Query(
        "window", (YS,), ("Ni",), {"Mn": 1.2}, limits=(Limit(YS, low=520),), chance=0.95
    ),
    "until which Ni is the transition under -30?": Query("inverse", (TT,), ("Ni",), target=-30),
    "how sure are you that yield is over 450 at 1.2 Mn 2 Ni?": Query(
        "predict", (YS,), at=AT, limits=(Limit(YS, low=450),)
    ),
    "why is yield below 500 at 1.2 Mn 2 Ni?": Query("why", (YS,), at=AT),
    "which input matters most for getting yield above 500?": Query("rank", (YS,)),
    f"{POINT} // 1.5 is what the nickel assayed": Query("predict", (YS,), at={**AT, "Ni": 1.5}),
    f"{POINT} // and UTS?": Query("predict", (UTS,), at=AT),
    f"{POINT} // and at 3?": Query("predict", (YS,), at={**AT, "Ni": 3}),
    f"{POINT} // I meant 1.4 Mn, not 1.2": Query("predict", (YS,), at={**AT, "Mn": 1.4}),
    f"{POINT} // sorry, in ksi // toughness": Query("predict", (TT,), at=AT, units={YS: "ksi", UTS: "ksi"}),
    f"{POINT} // tell me a joke // why?": Query("why", (YS,), at=AT),
    f"{POINT} // 10% more Mn": change((YS,), {"Ni": 2}, Mn=(1.2, 1.32)),
    f"{POINT} // and at 1.5 Mn // how do those compare?": change((YS,), {"Ni": 2}, Mn=(1.2, 1.5)),
    f"{POINT} // does that clear 500?": Query("predict", (YS,), at=AT, limits=(Limit(YS, low=500),)),
    f"{POINT} // which Mn and Ni give the best toughness?": Query("optimise", (TT,), ("Mn", "Ni"), goals={TT: "min"}),
    "best Mn for toughness at 1 Ni // and for UTS?": Query("optimise", (UTS,), ("Mn",), {"Ni": 1}, goals={UTS: "max"}),
    "yield over 500 // also tougher than -40 // relax yield by 20": Query(
        "window", (YS, TT), limits=(Limit(YS, low=480), Limit(TT, high=-40))
    ),
    "Ni for 560 UTS at 1.2 Mn // and for 580?": Query("inverse", (UTS,), ("Ni",), {"Mn": 1.2}, target=580),
}

TABLES = {
    ("rolling", "FT 880, coiler at 600, red 30, 10 m/s: yield"): Query(
        "predict", (YIELD,), at={FT: 880, CT: 600, "Reduction": 30, "Strip speed": 10}
    ),
    ("rolling", "what's the yield at 600?"): Query("predict", (YIELD,), at={CT: 600}),
    ("rolling", "yield at 45 m/s"): Query("predict", (YIELD,), at={"Strip speed": 45}),
    ("rolling", "yield at coiling 1112 F"): Query("predict", (YIELD,), at={CT: 600}, units={CT: "°F"}),
    ("rolling", "which settings give the strongest coil?"): Query("optimise", (YIELD,), goals={YIELD: "max"}),
    ("rolling", "yield at coiling 600 // 18 °F colder"): replace(
        change((YIELD,), {}, **{CT: (600, 590)}), units={CT: "°F"}
    ),
    ("rolling", "yield at coiling 900 // oops, that's the finishing temp"): Query("predict", (YIELD,), at={FT: 900}),
    ("rolling", "map yield over coiling and reduction at 8 m/s // compare with 12 m/s"): Query(
        "map", (YIELD,), (CT, "Reduction"), {"Strip speed": 8}, end={"Strip speed": 12}
    ),
    ("tempering", "austenitise at 860 for 45 min, temper at 550 for 2 h. HRC?"): Query(
        "predict",
        ("Hardness",),
        at={"Austenitising temp": 860, "Soak time": 45, "Tempering temp": 550, "Temper time": 2},
    ),
    ("tempering", "hardness if tempered for an hour"): Query("predict", ("Hardness",), at={"Temper time": 1}),
    ("rolling", "how fast should I coil for 500 yield?"): Query("inverse", (YIELD,), ("Strip speed",), target=500),
    ("tempering", "if I temper hotter, do I gain toughness?"): Query("effect", ("Impact energy",), ("Tempering temp",)),
    ("tempering", "how long should I temper at 500 °C for 38 HRC?"): Query(
        "inverse", ("Hardness",), ("Temper time",), {"Tempering temp": 500}, target=38
    ),
    ("printing", "does scanning faster make it more porous?"): Query("effect", ("Porosity",), ("Scan speed",)),
    ("printing", "smoothest surface on a 50 micron layer"): Query(
        "optimise", ("Surface roughness",), at={"Layer thickness": 50}, goals={"Surface roughness": "min"}
    ),
    ("printing", "porosity of 4140 at 300 W"): Query(
        "predict", ("Porosity",), at={"Powder": "AISI 4140", "Laser power": 300}
    ),
    ("printing", "pores with plasma vs gas atomised"): change(
        ("Porosity",), {}, Powder=("Plasma atomised + sieved", "Gas atomised")
    ),
    ("plant", "does the effect of Mn on yield depend on furnace?"): Query("effect", (YIELD,), ("Mn",)),
    ("plant", "yield, avoiding furnace A or furnace B"): Query("predict", (YIELD,), at={"Furnace": "C"}),
    ("stirring", "strength at 10 inches a minute, seven kilonewtons, 0.2 s"): Query(
        "predict",
        ("Joint strength",),
        at={"Traverse speed": 254, "Axial force": 7, "Dwell time": 0.2},
        units={"Traverse speed": "in/min"},
    ),
    ("stirring", "strength on swapping the 15 mm shoulder for a 21"): change(
        ("Joint strength",), {}, **{"Shoulder diameter": (15, 21)}
    ),
    ("stirring", "does squeezing harder help strength?"): Query("effect", ("Joint strength",), ("Axial force",)),
    ("rolling", "yield if we take 30 percent off, as reduction"): Query("predict", (YIELD,), at={"Reduction": 30}),
    ("printing", "densest build"): Query("optimise", ("Porosity",), goals={"Porosity": "min"}),
    ("weld-mo", "yield if I add 0.3 Mo"): change((YS,), {}, Mo=(0, 0.3)),
    ("cct", "hardness of 4140 with 0.05 more C"): change(("hardness",), {"grade": "4140"}, C=(0.4, 0.45)),
    ("cct", "hardness of 4140 at 10 C/s // and at 1?"): Query(
        "predict", ("hardness",), at={"grade": "4140", "cooling_rate": 1}
    ),
    ("cct", "how fast must I quench 4340 to avoid bainite?"): Query(
        "inverse", ("bainite",), ("cooling_rate",), {"grade": "4340"}, target=5
    ),
    ("weld-o", "yield, O2 at 350, Mn 1.2"): Query("predict", (YS,), at={"O": 0.035, "Mn": 1.2}, units={"O": "ppm"}),
    ("weld-mo", "yield with no moly, one percent Mn"): Query("predict", (YS,), at={"Mo": 0, "Mn": 1}),
    ("weld-c", "Mn for -40 C transition at 0.08 C"): Query("inverse", (TT,), ("Mn",), {"C": 0.08}, target=-40),
}

REPLIES = {
    ("weld-ni", "yield at 1.5 // nickel"): Query("predict", (YS,), at={"Ni": 1.5}),
    ("weld-ni", "yield at 1.5 and 0.8 // Mn is 1.5, Ni 0.8"): Query("predict", (YS,), at={"Mn": 1.5, "Ni": 0.8}),
    ("weld-ni", "yield at Mn = abc, Ni 2 // 1.2"): Query("predict", (YS,), at=AT),
    ("weld-ni", "why is the yield so low? // 1.2 Mn, 2 Ni"): Query("why", (YS,), at=AT),
    ("weld-ni", "how much Ni for 550 at 1.2 Mn? // tensile"): Query(
        "inverse", (UTS,), ("Ni",), {"Mn": 1.2}, target=550
    ),
    ("weld-ni", "what meets our spec? // yield over 480"): Query("window", (YS,), limits=(Limit(YS, low=480),)),
    ("weld-ni", "yield at 1.5 // what does Ni do to UTS?"): Query("effect", (UTS,), ("Ni",)),
    ("weld-ni", f"{POINT} with a ceramic backing // yes"): Query("predict", (YS,), at=AT),
    ("weld-ni", "yield if Ni goes up by 2 // 1"): change((YS,), {}, Ni=(1, 3)),
    ("plant", "predict yield without using furnace B // A"): Query("predict", (YIELD,), at={"Furnace": "A"}),
    ("plant", "effect of retort temperature on yield // yes"): Query("effect", (YIELD,), ("Tempering temperature",)),
    ("rolling", "effect of temperature on yield // the second"): Query("effect", (YIELD,), (CT,)),
    ("rolling", "yield when coiling is not 600 // 640"): Query("predict", (YIELD,), at={CT: 640}),
}


@pytest.mark.parametrize("turns", WELD)
def test_questions_about_a_weld(read, turns):
    assert read("weld-ni", turns).query == WELD[turns]


@pytest.mark.parametrize(("model", "turns"), TABLES)
def test_questions_in_a_models_own_names_and_units(read, model, turns):
    assert read(model, turns).query == TABLES[model, turns]


@pytest.mark.parametrize(("model", "turns"), REPLIES)
def test_a_reply_completes_the_question(read, model, turns):
    assert read(model, turns.partition(" // ")[0]).status == "clarify"
    assert read(model, turns).query == REPLIES[model, turns]


def test_there_is_the_point_that_the_answer_found(models, read):
    optimum = replace(read("weld-ni", "best toughness"), found=AT)
    assert read_question(models["weld-ni"], "and the yield there?", optimum).query == Query("predict", (YS,), at=AT)


def test_a_gain_is_counted_from_the_prediction_at_the_point(models, read):
    model = models["weld-ni"]
    query = read("weld-ni", f"{POINT} // how much Mn for another 30 MPa?").query
    assert query.target == pytest.approx(model.mean(YS, model.row(AT)[None])[0] + 30)


def test_to_compensate_is_to_get_back_to_the_prediction_before_the_move(models, read):
    model = models["weld-ni"]
    query = read("weld-ni", f"{POINT} // how much Mn to compensate for 0.5 less Ni?").query
    assert (query.kind, query.inputs, query.at) == ("inverse", ("Mn",), {"Ni": 1.5})
    assert query.target == pytest.approx(model.mean(YS, model.row(AT)[None])[0])


def test_the_answer_on_what_matters_least_opens_with_it(models):
    answer = isoline.Chat(models["weld-c"]).ask("which input matters least for tensile strength?")
    assert answer.text.startswith("C has the smallest effect")
    assert "Mn has the largest effect" in answer.text
