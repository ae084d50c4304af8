"""The page in a real Chromium, against a real `isoline serve`. Every table here is synthetic."""

import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import isoline
from isoline.estimators import shelf
from isoline.explainers.plots import style

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MILLISECONDS = 120_000
MARKUP = "<img src=x onerror=alert(1)>"
TOKEN = "a-token-for-this-test-only"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("The page's tests need chromium on PATH")
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens the page. At the end, its console holds only the errors expected, and it has asked no other origin."""
    context, errors, addresses, allowed = browser.new_context(), [], [], {}
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    context.on("console", lambda message: message.type in ("error", "warning") and errors.append(message.text))
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))

    def open_page(service, width=1300, expected=()):
        allowed.update(origin=f"{service.url}/", errors=expected)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(service.url)
        return page

    yield open_page
    context.close()
    assert [error for error in errors if not any(text in error for text in allowed["errors"])] == []
    assert [address for address in addresses if not address.startswith(allowed["origin"]) or TOKEN in address] == []


def synthetic_heats():
    random = np.random.default_rng(0)
    manganese, soak = np.linspace(0.5, 1.5, 48).round(2), random.permutation(np.linspace(500, 600, 48).round())
    grade = random.choice(["plain  steel", MARKUP], 48)
    strength = 300 + 100 * manganese + 0.5 * (soak - 500) + 30 * (grade == MARKUP) + random.normal(0, 2, 48)
    columns = {"Mn (wt%)": manganese, "Soak temperature (°C)": soak, f"Grade {MARKUP}": grade}
    return pd.DataFrame({**columns, "Yield strength (MPa)": strength.round(1)})


def settled(page):
    expect(page.locator("#map svg")).to_be_visible()
    expect(page.locator("#page-status, #map-status")).to_have_text(["", ""])


def choose(page, name, value):
    page.get_by_role("combobox", name=name, exact=True).select_option(value)
    settled(page)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def at_ticks(page, across, up):
    """The place on the screen that a reader of the axes would take for these values."""
    page.locator("#map").scroll_into_view_if_needed()
    x, y = (
        centre(page.locator(f"#map .{axis}", has_text=re.compile(f"^{re.escape(text)}")).first)
        for axis, text in (("across", across), ("up", up))
    )
    return x[0], y[1]


def next_turn(page, action):
    """The turn that an action brings, as the service sent it, once it is on the page."""
    with page.expect_response(re.compile("/(ask|explain)$")) as response:
        action()
    turn = response.value.json()
    expect(page.get_by_role("article")).to_have_count(turn["number"])
    return turn


def read_out(page, name):
    return float(page.locator("#readout > span", has_text=name).locator("strong").inner_text().split()[0])


def downloaded(page, button, form):
    page.get_by_label("Format").select_option(label=form)
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def tab_to(page, locator, key="Tab"):
    for _ in range(40):
        page.keyboard.press(key)
        if locator.evaluate("node => node === document.activeElement"):
            expect(locator).to_have_css("outline-style", "solid")
            return
    pytest.fail(f"{key} does not reach {locator}")


def assert_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_from_a_spreadsheet_to_a_report(serve, visit, tmp_path):
    page = visit(serve())
    with pd.ExcelWriter(tmp_path / "synthetic.xlsx") as book:
        synthetic_heats().head(30).to_excel(book, sheet_name="Old", index=False)
        days = [f"{1 + row % 12:02}/{1 + row * 5 % 11:02}/2026" for row in range(48)]
        synthetic_heats().assign(Date=days).to_excel(book, sheet_name="New", index=False)
    page.get_by_role("button", name="Fit a spreadsheet").click()
    page.get_by_label("Drop a table").set_input_files(tmp_path / "synthetic.xlsx")
    page.get_by_role("combobox", name="Sheet").select_option("New")
    expect(page.get_by_role("checkbox", name="Yield strength (MPa)")).to_be_checked()
    page.get_by_label("Order of dates").select_option("month-first")
    page.get_by_text("Recipe (optional)").click()
    page.get_by_label("Or paste it").fill('specs = ["yield strength >= 403"]')
    page.get_by_role("button", name="Fit the model").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()

    expect(page.locator("#about")).to_contain_text("Read 48 rows")
    expect(page.locator("#about")).to_contain_text("read month first")
    model = shelf.load(page.locator("#model-name").inner_text())
    error = model.card.accuracy["Yield strength"].error
    expect(page.get_by_role("row", name="Yield strength")).to_contain_text(f"{error:.1f} MPa")
    settled(page)

    clicked = next_turn(page, lambda: page.mouse.click(*at_ticks(page, "0.7", "580")))
    point = clicked["query"]["at"]
    assert (point["Mn"], point["Soak temperature"]) == (0.7, 580)
    assert centre(page.locator("#map .mark")) == pytest.approx(at_ticks(page, "0.7", "580"), abs=2)
    strength = round(model.predict(point)["Yield strength"].item())
    assert read_out(page, "Yield strength") == strength
    lead = page.locator(".finding", has_text=f"yield strength is {strength} MPa").first
    expect(lead.get_by_role("tooltip")).to_be_hidden()
    lead.get_by_text("agrees with the model").hover()
    expect(lead.get_by_role("tooltip")).to_contain_text(f"{strength} MPa")

    page.get_by_label("Your question").fill("What if Mn is 1.2?")
    follow_up = next_turn(page, page.get_by_role("button", name="Ask").click)["query"]
    assert {**follow_up["at"], **follow_up["end"]} == {**point, "Mn": 1.2}

    page.get_by_role("tab", name="Check a text").click()
    page.get_by_label("Text to check").fill(f"Mn raises yield strength. Mn lowers yield strength. See {MARKUP} too.")
    page.get_by_role("button", name="Check").click()
    expect(page.locator("#check-sentences > li")).to_contain_text(
        ["agrees with the model", re.compile("contradicted.*The model says.*rises"), MARKUP]
    )

    page.get_by_text("Download the report").click()
    page.get_by_label("Specifications").fill("Mn <= 1.37\n")
    name, report = downloaded(page, "Download report", "HTML")
    assert name == f"{model.name}-report.html"
    assert (b"403 MPa" in report, b"1.37 wt%" in report) == (True, True)

    page.reload()
    expect(page.locator(".question")).to_have_text([clicked["question"], "What if Mn is 1.2?"])
    expect(page.locator("#map .mark")).to_be_visible()

    choose(page, "Up", model.inputs[2].name)
    point = next_turn(page, lambda: page.mouse.click(*at_ticks(page, "1.2", "<img")))["query"]["at"]
    assert point == {"Mn": 1.2, "Soak temperature": 580, model.inputs[2].name: MARKUP}
    expect(page.locator("#readout")).to_contain_text(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)
    page.get_by_label("Your question").fill("How many heats failed?")
    next_turn(page, page.get_by_role("button", name="Ask").click)
    expect(page.get_by_role("article").last.locator(".verdict").first).to_have_text("agrees with the records")
    page.set_viewport_size({"width": 360, "height": 700})
    assert_no_sideways_scroll(page)


def test_by_keyboard_on_a_narrow_screen_with_a_token(serve, visit):
    page = visit(serve(env={"ISOLINE_TOKEN": TOKEN}), width=360, expected=["401"])
    for token in ("wrong", TOKEN):
        expect(page.get_by_label("Token", exact=True)).to_be_focused()
        expect(page.get_by_text("was not accepted")).to_be_visible(visible=token == TOKEN)
        page.keyboard.type(f"{token}\n")
    settled(page)

    tab_to(page, page.get_by_role("application"))
    middle = read_out(page, "Mn ")
    for key in ["Shift+ArrowRight", "ArrowRight", *["Shift+ArrowDown"] * 4]:
        page.keyboard.press(key)
    manganese = read_out(page, "Mn ")
    assert manganese > middle
    turn = next_turn(page, lambda: page.keyboard.press("Enter"))
    assert turn["query"]["at"] == {"Mn": manganese, "C": isoline.load("weld-c").input("C").low}
    expect(page.locator(".finding").first).to_be_in_viewport()

    tab_to(page, page.locator(".verdict").first)
    expect(page.get_by_role("tooltip")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)
    tab_to(page, page.get_by_label("Your question"))
    assert next_turn(page, lambda: page.keyboard.type("Will it rain tomorrow?\n"))["status"] == "declined"
    expect(page.get_by_role("article").last).to_contain_text("Not answered")
    page.locator(".plot").scroll_into_view_if_needed()
    assert page.locator(".plot img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
    assert_no_sideways_scroll(page)

    tab_to(page, page.get_by_role("tab", name="Ask"), "Shift+Tab")
    page.keyboard.press("ArrowRight")
    tab_to(page, page.get_by_label("Text to check"))
    tab_to(page, page.get_by_text("Download the report"), "Shift+Tab")
    page.keyboard.press("Enter")
    name, conversation = downloaded(page, "Download conversation", "Markdown")
    assert name == "weld-c-conversation.md"
    assert b"Will it rain tomorrow" in conversation


def test_maps_of_one_input_and_of_many(serve, visit):
    random = np.random.default_rng(0)
    many = pd.DataFrame(random.uniform(0, 1, (90, 25)).round(2)).add_prefix("Zone ")
    many["Hardness (HV)"] = 200 + 80 * many["Zone 3"] + 50 * many["Zone 7"] + random.normal(0, 1, 90)
    shelf.put(isoline.fit(many, ["Hardness"], list(many)[:25], estimator="cae-paper"), "many")
    shelf.put(isoline.fit(synthetic_heats(), ["Yield strength"], ["Mn"]), "one")
    page = visit(serve())
    settled(page)

    choose(page, "Model", "cct")
    choose(page, "Across", "cooling_rate")
    choose(page, "Up", "C")
    page.mouse.move(*at_ticks(page, "10", "0.4"))
    assert read_out(page, "Cooling rate") == pytest.approx(10, rel=0.12)
    page.mouse.move(*centre(page.locator("#map .value", has_text="200")))
    assert read_out(page, "Hardness") == pytest.approx(200, abs=5)
    middle_column = page.locator("#map canvas").evaluate(
        "canvas => [...canvas.getContext('2d').getImageData(canvas.width / 2, 0, 1, canvas.height).data]"
    )
    hardest, *_, softest = middle_column[::4]
    assert hardest < softest, "higher values are darker"
    expect(page.locator("#legend")).not_to_contain_text("Far from any record")
    for element, amount in (("Ni", "4"), ("V", "0.2"), ("Si", "1")):
        page.get_by_role("spinbutton", name=f"{element} (wt%)").fill(amount)
    page.keyboard.press("Tab")
    expect(page.locator("#legend")).to_contain_text("Far from any record")

    choose(page, "Model", "one")
    point = next_turn(page, lambda: page.mouse.click(*at_ticks(page, "0.8", "400")))["query"]["at"]
    assert point == {"Mn": 0.8}
    assert read_out(page, "Yield strength") == round(shelf.load("one").predict(point)["Yield strength"].item())

    choose(page, "Model", "many")
    expect(page.get_by_role("slider")).to_have_count(23)
    assert len(next_turn(page, page.get_by_role("application").click)["query"]["at"]) == 25
    page.set_viewport_size({"width": 360, "height": 700})
    assert_no_sideways_scroll(page)


def test_waits_and_failures(serve, visit, fitted):
    service = serve()
    page = visit(service, expected=["422", "413", "ERR_CONNECTION_REFUSED"])
    settled(page)
    choose(page, "Model", fitted)

    # The map for the slider's first move is held back until that for its second has been drawn.
    late, slider = [], page.get_by_role("slider", name="Mn")
    page.route("**/surface", lambda route: late.append(route), times=1)
    with page.expect_request("**/surface"):
        slider.press("Home")
    expect(page.locator("#map-status")).to_have_text("Computing the map…")
    slider.press("End")
    settled(page)
    late[0].fulfill(json=service.client.post(late[0].request.url, json=late[0].request.post_data_json).json())
    point = next_turn(page, page.get_by_role("application").click)["query"]["at"]
    assert point["Mn"] == shelf.load(fitted).input("Mn").high
    expect(page.locator("#map .mark")).to_be_visible()
    slider.press("Home")
    expect(page.locator("#map .mark")).to_have_count(0)

    for size, complaint in ((10, "bad.xlsx is damaged"), (51_000_000, "over the limit of 50 MB")):
        dropped = page.evaluate_handle(
            """size => {
                const transfer = new DataTransfer();
                transfer.items.add(new File(["PK\\x03\\x04", new Uint8Array(size)], "bad.xlsx"));
                return transfer;
            }""",
            size,
        )
        page.dispatch_event("body", "drop", {"dataTransfer": dropped})
        expect(page.locator("#fit-status")).to_contain_text(complaint)

    expect(page.locator(".waiting")).to_have_count(0)
    service.process.terminate()
    service.process.wait()
    page.get_by_label("Your question").fill("Which inputs matter most?")
    page.keyboard.press("Enter")
    expect(page.locator("#ask-status")).to_contain_text("The service cannot be reached")
    expect(page.get_by_label("Your question")).to_have_value("Which inputs matter most?")
    serve("--port", service.url.rpartition(":")[2])
    turn = next_turn(page, page.locator("#ask-status").get_by_role("button", name="Try again").click)
    assert (turn["number"], turn["query"]["kind"]) == (2, "rank")


def test_the_page_has_the_colours_of_the_plots(client):
    stylesheet = client.get("http://localhost/page/page.css").text
    for name in ("INK", "BLUE", "RED", "GREY", "PALE"):
        assert f"--{name.lower()}: {getattr(style, name)};" in stylesheet
