import re
from collections import Counter

import pytest
import typst
from pypdf import PdfReader

from eltor.report.content.table import Column, Look, PaperRow, PaperTable
from eltor.report.pdf.fitting import column_widths
from tests.links.bench import DOOR, instance


@pytest.fixture(autouse=True)
def no_system_fonts(monkeypatch):
    own = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda **_: own)


def written(bench):
    bench.stderr = bench.run("report", "-o", "../report.pdf").stderr
    return PdfReader(bench.root.parent / "report.pdf", strict=True)


def chapters(pdf):
    """The text of the pages that each touches."""
    starts = [pdf.get_destination_page_number(mark) for mark in pdf.outline]
    texts = [page.extract_text() for page in pdf.pages]
    return {
        mark.title.partition(" ")[2]: "\n".join(texts[start : end + 1])
        for mark, start, end in zip(pdf.outline, starts, [*starts[1:], len(texts)], strict=True)
    }


def squeezed(text):
    return "".join(text.split())


def assert_each_link_in_both_directions(bench):
    found = chapters(written(bench))
    links = [(row["requirement"], row["element"]) for row in bench.rows("links", "list") if row["element"]]
    down = Counter(re.findall(r"^(\S+) (\S+#\S+) ", found["From the top down"], re.MULTILINE))
    assert [down[link] for link in links] == [1] * len(links)
    rows = re.split(r"^(\S+#\S+) ", found["From the bottom up"], flags=re.MULTILINE)[1:]
    up = {(word, lower) for lower, rest in zip(rows[::2], rows[1::2], strict=True) for word in rest.split()}
    assert up.issuperset(links)
    return links


def test_the_railway_workspace_loses_no_link(railway):
    assert len(assert_each_link_in_both_directions(railway)) == 2261


def test_batches_join_without_a_loss_and_pages_are_numbered_through(bench, monkeypatch):
    monkeypatch.setattr("eltor.report.pdf.document._ROWS_IN_A_BATCH", 50)
    monkeypatch.setattr("eltor.report.content.traces._MOST_ORPHANS_IN_ROWS", 10)
    bench.write("m.xmi", instance(*(f'<parts xmi:id="p{n}" name="Part {n}"/>' for n in range(150))))
    bench.open().accept([("DR-1", f"m.xmi#p{n}") for n in range(120)])
    assert_each_link_in_both_directions(bench)
    pdf = written(bench)
    texts = [page.extract_text() for page in pdf.pages]
    assert all(f"Page {number} of {len(texts)}" in text for number, text in enumerate(texts, 1))
    for mark in pdf.outline:
        start = pdf.get_destination_page_number(mark)
        assert f"{mark.title} {start + 1}" in texts[1]
        assert squeezed(mark.title) in squeezed(texts[start])
    orphans = chapters(pdf)["No requirement above"]
    assert all(f"m.xmi#p{n})" in orphans for n in range(120, 150))


def test_the_cover_and_the_reasons(troubled):
    pdf = written(troubled)
    commit = troubled.git("rev-parse", "HEAD").strip()
    for fact in (
        "Doors & power",
        "TR-0042, version C",
        "Zoë Lind",
        "Assessor",
        commit,
        "Yes; of the input files",
    ):
        assert fact in pdf.pages[0].extract_text()
    whole = squeezed("".join(page.extract_text() for page in pdf.pages))
    for text in (
        "Only paint",
        "A mere wish",
        "Another system",
        "A door shall not open if",
        "Moved from LP-1",
    ):
        assert squeezed(text) in whole


def test_text_stays_text_and_no_character_is_lost(bench):
    markup = '#panic("x") #read("/spec.md") $x^2$ *a* _b_ <c> @d `e` \\ // ]'
    bench.write("eltor.toml", f"[report]\ntitle = '{markup}'")
    bench.open().accept([("DR-1", DOOR)], why=f"{markup} ΔU ≥ 5 µV ∀ ω Жук 東 \uf0b3 \u202e \x01 \ud800")
    text = squeezed(chapters(written(bench))["From the top down"])
    assert squeezed(f"{markup} ΔU ≥ 5 µV ∀ ω Жук [U+6771] [U+F0B3] [U+202E] [U+0001] [U+D800]") in text
    assert "U+6771" in bench.stderr


def test_long_words_and_long_rows_stay_on_the_page(bench):
    words = [f"w{number}" for number in range(3000)]
    bench.write("m.xmi", instance(f'<parts xmi:id="{"i" * 400}" name="{"W" * 400}"/>'))
    bench.open().accept([("DR-1", f"m.xmi#{'i' * 400}")], why=" ".join(words))
    pdf, heights = written(bench), []
    for page in pdf.pages:
        page.extract_text(
            visitor_text=lambda text, matrix, *_: heights.append(matrix[5]) if "w" in text else None
        )
    assert min(heights) >= 0
    text = chapters(pdf)["From the top down"]
    assert set(words) <= set(re.findall(r"w\d+", text))
    assert f"m.xmi#{'i' * 400}" in squeezed(text)
    assert max(map(len, re.findall("W+", text))) < 45
    assert max(map(len, re.findall("i+", text))) < 72


def test_long_names_leave_room_for_the_decisions():
    columns = [Column("Requirement", Look.NAME), Column("Element", Look.NAME), Column("Decisions")]
    row = PaperRow([[(Look.NAME, "r" * 70)], [(Look.NAME, "e" * 200)], [(Look.TEXT, "Accepted " * 8)]])
    assert min(column_widths(PaperTable(columns, [row]))) > 180


def test_a_signed_report_is_not_replaced(bench):
    written(bench)
    written(bench)
    with (bench.root.parent / "report.pdf").open("ab") as file:
        file.write(b"% A signature is appended\n%%EOF\n")
    assert "--force" in bench.run("report", "-o", "../report.pdf", expect=2).stderr
