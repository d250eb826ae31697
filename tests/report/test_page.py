"""The report, in a real browser."""

import io
import re
import shutil
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from eltor.core.artifact import Artifact
from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.model import ModelGraph, Reference
from eltor.core.suggestion import Member
from eltor.report.content.report import Report
from eltor.report.page import report_page
from eltor.report.picture import fragment_picture
from tests.links.bench import PANTOGRAPH, instance
from tests.report.conftest import WHOLE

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


def report(bench, *options):
    bench.run("report", "-o", "../report.html", *options)
    return bench.root.parent / "report.html"


def go(page, address):
    """Once the page has drawn that address."""
    page.wait_for_function("() => onhashchange")
    page.evaluate("address => { history.pushState(null, '', address); onhashchange(); }", address)
    return page


def listed(page, address):
    return go(page, address).locator(".entry > :first-child .name").all_inner_texts()


def printed(page):
    return "\n".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages)


def test_an_assessor_goes_from_a_number_to_the_change(troubled, show):
    page = show(report(troubled))
    assert "Fails: 1 suspect, 1 broken" in page.inner_text("#verdict")
    assert page.locator("#sections .row", has_text="Doors").inner_text().split() == [
        "Doors",
        "100%",
        "2",
        "0",
        "0",
    ]
    page.click(".cards a:has-text('suspect')")
    page.click(".link a:text('DR-1')")
    page.wait_for_selector("article svg")
    assert page.url.endswith("#DR-1")
    assert page.locator("article .after").all_inner_texts() == ["A", "not", "if", "TCMS frees"]
    assert all(
        part in page.inner_text("article")
        for part in ("Accepted by tester", "Design review", "Another system")
    )
    page.click("article a:text('//Door')")
    page.wait_for_selector("article h2:text-is('Door')")
    assert "Moved from LP-1" in page.inner_text("article")


def test_addresses_and_filters_survive_a_new_report(troubled, show):
    page = go(show(report(troubled)), "#/requirements")
    page.select_option("[name=attribute]", "ASIL")
    page.select_option("[name=value]", "D")
    page.select_option("[name=state]", "traced")
    address = page.url
    troubled.write("a.csv", "ID,Text,ASIL\nA-1,It shall come first.,D\n")
    report(troubled)
    page.reload()
    page.wait_for_selector(".entry")
    assert (page.url, page.locator(".entry > :first-child").all_inner_texts()) == (address, ["X-2"])
    assert "The bell shall ring" in go(page, "#X-2").inner_text("article")
    assert "nothing named X-7" in go(page, "#X-7").inner_text("#content")


def test_exact_filters(bench, show):
    parts = (
        '<a xmi:id="e42" xsi:type="m:Rule" name="Stop"/>',
        '<a xmi:id="e424" xsi:type="m:RuleSet" name="Stops"/>',
    )
    bench.write("m.xmi", instance(*parts))
    bench.open().accept([("DR-1", "m.xmi#e42"), ("DR-2", "m.xmi#e424")])
    page = show(report(bench))
    for query in ("text=%23e42", "element=m.xmi%23e42", "element=e42", "element=Stop", "kind=Rule"):
        assert listed(page, f"#/requirements?{query}") == ["DR-1"]
        assert listed(page, f"#/elements?{query}") == ["m.xmi#e42"]
        assert go(page, f"#/matrix?{query}").locator(".matrix thead a").all_inner_texts() == ["Stop"]
    assert listed(page, "#/requirements?text=stop") == ["DR-1", "DR-2"]
    go(page, "#/matrix?state=untraced").click("text=See the requirements")
    assert page.inner_text(".entry .name") == "HV-1"


def test_each_doubtful_link_is_counted_marked_and_filterable(troubled, show):
    troubled.write("lamps.md", b"\0")
    page = show(report(troubled))
    for label, name, sign in [
        ("requirement is gone", "X-1", "×"),
        ("unchecked", "LP-9", "…"),
        ("accepted in bulk", "DR-2", "◐"),
        ("confirmed in bulk", "HV-1", "◑"),
    ]:
        card = go(page, "#/summary").locator(".cards a", has_text=label)
        assert card.locator("b").inner_text() == "1"
        query = card.get_attribute("href").partition("?")[2]
        assert label.replace(" is ", " ") in go(page, f"#/links?{query}").inner_text(".link")
        assert listed(page, f"#/requirements?{query}") == [name]
        assert go(page, f"#/matrix?{query}").locator(".matrix td").all_inner_texts() == [sign]


def test_a_footnote_is_shown_and_searched(bench, show):
    bench.write("lamps.md", WHOLE)
    page = show(report(bench))
    assert listed(page, "#/requirements?text=depot") == ["LP-1"]
    assert "Except in the depot." in go(page, "#LP-1").inner_text("article")


def test_the_chain_and_its_results(chain, show):
    page = show(report(chain))
    assert listed(page, "#/requirements?state=test+failed") == ["DR-1", "SW-1"]
    assert listed(page, "#/requirements?state=lacks+code") == ["SW-2", "SW-3"]
    assert listed(page, "#/elements?state=no+requirement+above") == ["door.py#spare"]
    assert "It stood still" in go(page, "#DR-1").inner_text("article")
    assert page.locator(".chain .name").all_inner_texts() == [
        "SW-1",
        "door.py#drive",
        "test_door.py#test_drive",
    ]


def test_a_suggestion_is_never_shown_as_a_link(bench, show):
    snapshot = bench.open().snapshot
    offered = [Member(snapshot.find_element(PANTOGRAPH), 0.9, ("named in the text",))]
    page = show(
        bench.write("report.html", report_page(Report(snapshot, suggestions={Ref(REQUIREMENTS, 2): offered})))
    )
    assert "Nobody has accepted these" in go(page, "#HV-1").inner_text("article")
    assert go(page, "#/matrix").locator(".matrix td, output").all_inner_texts() == ["0 links", "?"]
    assert listed(page, "#/requirements?state=untraced") == ["DR-1", "DR-2", "HV-1"]


def test_printing_loses_nothing_and_a_phone_needs_no_sideways_scrolling(bench, show):
    names = [f"m.xmi#p{number}x" for number in range(130)]
    bench.write("m.xmi", instance(*(f'<parts xmi:id="{name[6:]}" name="{"Long" * 12}"/>' for name in names)))
    bench.open().accept([("DR-1", name) for name in names] + [("DR-2", name) for name in names[::2]])
    page = show(report(bench))
    page.set_viewport_size({"width": 360, "height": 700})
    for tab in ("summary", "requirements", "links", "elements", "matrix"):
        assert go(page, f"#/{tab}").evaluate("document.documentElement.scrollWidth") == 360
        text = printed(page)
        assert set(names) <= set(re.findall(r"m\.xmi#p\d+x", "".join(text.split()))), tab
    assert text.count("●") == 1 + 130 + 65
    assert page.locator(".matrix").count() == 1


def test_without_scripts_the_page_shows_the_whole_record(troubled, browser):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.goto(report(troubled).as_uri())
    assert "The bell shall ring" in page.inner_text("#from-the-top-down")


def test_users_text_stays_text(bench, show, monkeypatch):
    monkeypatch.setenv("ELTOR_USER", MARKUP)
    bench.write("more.csv", f"ID,Text\nX-1,The unit shall show {MARKUP}\nX-2,The unit shall stop.\n")
    name = MARKUP.replace("<", "&lt;")
    bench.write(
        "m.xmi", instance(f'<parts xmi:id="a" name="{name}"/>', f'<parts xmi:id="{name}" name="{name}"/>')
    )
    bench.write("eltor.toml", f'link_types = ["{MARKUP}"]\n[report]\ntitle = "{MARKUP}"')
    bench.run("links", "accept", "X-1", "m.xmi#a", "--why", MARKUP, "--type", MARKUP)
    bench.edit("more.csv", "show", "hide")
    bench.commit()
    bench.git("commit", "--amend", "-m", f"X-1 {MARKUP}")
    page = show(report(bench))
    page.evaluate("onbeforeprint()")
    assert MARKUP in page.text_content("#listings")
    for address in ("#/requirements", "#/links", "#/matrix", "#/elements", "#X-1", f"#{MARKUP}"):
        assert MARKUP in go(page, address).text_content("#content")
        assert (page.locator("script").count(), page.locator("img").count()) == (3, 0)
    assert MARKUP in go(page, "#X-1").text_content("article svg")
    assert f"X-1 {MARKUP}names it" in page.text_content("article")
    assert page.evaluate("window.ran") is None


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
