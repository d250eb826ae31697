"""The report, in a real browser."""

import shutil
from xml.etree import ElementTree

import pytest

from eltor.core.artifact import Artifact
from eltor.core.model import ModelGraph, Reference
from eltor.core.record import Origin
from eltor.core.suggestion import Fragment, Member
from eltor.report.page import report_page
from eltor.report.picture import fragment_picture
from tests.links.bench import DOOR, LOCKED, OPEN, PANTOGRAPH, instance

MARKUP = "</noscript></script><script>window.ran=1</script><img src=x onerror='window.ran=1'>"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser):
    """Opens a file, and fails the test if the page has an error or asks for anything."""
    page = browser.new_context(offline=True).new_page()
    complaints = []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))

    def show(path):
        page.goto(path.as_uri())
        return page

    yield show
    page.context.close()
    assert not complaints


def visit(page, selector, section):
    page.click(selector)
    page.wait_for_selector(section, state="visible")


def test_an_assessor_finds_coverage_links_and_troubles(bench, show):
    workspace = bench.open()
    workspace.accept([("DR-1", DOOR)], why="design review")
    workspace.accept([("DR-1", OPEN), ("DR-2", LOCKED)], Origin.BULK)
    bench.edit("train.ecore", '"locked"', '"bolted"')
    snapshot = workspace.refresh()
    suggestions = {2: Fragment((Member(snapshot.find_element(PANTOGRAPH), 0.9, ("named in the text",)),))}
    page = show(bench.write("report.html", report_page(snapshot, suggestions)))

    assert "1 of 3 requirements traced" in page.inner_text(".cards")
    assert page.locator("#sections .row", has_text="Doors").inner_text().split() == [
        "Doors",
        "50%",
        "1",
        "1",
        "0",
    ]
    assert page.locator("#troubled .badge").all_inner_texts() == ["broken", "suspect"]

    visit(page, "#troubled a:text('DR-1')", "#r0 svg")
    assert all(
        part in page.inner_text("#r0") for part in ("Accepted by tester", "UTC", "design review", "in bulk")
    )
    page.select_option("#state", "untraced")
    assert page.locator(".batch summary:visible > b").all_inner_texts() == ["DR-2", "HV-1"]
    page.click("#r2 summary")
    assert "Nobody has accepted these" in page.inner_text("#r2")
    assert page.locator("#r2 .accepted, #r2 .traced").count() == 0

    visit(page, "nav a[href='#matrix']", "#matrix")
    page.click("button[type=reset]")
    assert page.locator("#matrix td[class]").all_inner_texts() == ["!", "◐", "✕", "?"]
    page.fill("#search", "design review")
    assert page.locator("#matrix th span").all_inner_texts() == ["Door", "open"]

    visit(page, "nav a[href='#elements']", "#elements")
    page.fill("#element-search", "pantograph")
    assert page.locator("#elements td:first-child").all_inner_texts() == ["Pantograph", "raised"]


@pytest.mark.parametrize("plain_rows", [0, 100])
def test_users_text_stays_text(bench, show, monkeypatch, plain_rows):
    monkeypatch.setattr("eltor.report.page._MOST_PLAIN_ROWS", plain_rows)
    monkeypatch.setenv("ELTOR_USER", MARKUP)
    bench.write("more.csv", f"ID,Text\nX-1,The unit shall show {MARKUP}\nX-2,The unit shall stop.\n")
    name = MARKUP.replace("<", "&lt;")
    bench.write("m.xmi", instance(f'<parts xmi:id="a" name="{name}"/>', f'<parts xmi:id="b" name="{name}"/>'))
    bench.write("eltor.toml", f'link_types = ["{MARKUP}"]')
    bench.run("links", "accept", "X-1", "m.xmi#a", "--why", MARKUP, "--type", MARKUP)
    bench.run("report", "--output", "out/report.html")
    page = show(bench.root / "out/report.html")
    page.click("nav a[href='#requirements']")
    visit(page, "#r0 summary", "#r0 svg")
    visit(page, "nav a[href='#elements']", "#elements td")
    assert page.locator("script").count() == 2
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None
    for place in ("#r0 svg", ".links b", ".links q", "#matrix th span", "#elements tbody"):
        assert MARKUP in page.text_content(place)


def test_the_railway_workspace(shared, bench, show):
    shutil.rmtree(bench.root)
    shutil.copytree(shared / "corpus/models/railway/ertms", bench.root, copy_function=shutil.copyfile)
    bench.root.chmod(0o755)
    bench.run("links", "import", "known.csv")
    bench.run("report")
    page = show(bench.root / "trace-report.html")
    assert "2,261" in page.inner_text(".cards")
    visit(page, "nav a[href='#matrix']", "#matrix")
    page.click("#matrix [data-step='1']")
    assert page.inner_text("#matrix output").startswith("21–40 of 737")
    visit(page, "#matrix tbody a", ".batch details[open] svg")


def test_a_picture_is_well_formed_and_bounded_however_large_the_fragment():
    elements = [Artifact("m", f"e{n}", "Part", f"{MARKUP}\0{n}") for n in range(500)]
    graph = ModelGraph(
        elements, [-1] + [0] * 499, [Reference(n, "<next>", (n + 1) % 500) for n in range(500)]
    )
    picture = ElementTree.fromstring(fragment_picture(graph, range(1, 20), range(20, 400)))
    assert {node.tag.partition("}")[2] for node in picture.iter()} <= {
        "svg",
        "g",
        "rect",
        "text",
        "title",
        "path",
        "circle",
    }
    assert int(picture.get("height")) < 1500
    assert {"linked", "suggested", "neighbour", "369 not shown"} <= set(picture.itertext())
