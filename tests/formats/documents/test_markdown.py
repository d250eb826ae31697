import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from eltor.core.source import Code, Span
from eltor.formats.documents.markup.inline import plain_markdown

LOCK, OPEN = "The door shall lock.", "The door shall open."

STYLES = [
    "## {id}\n\n{text}\n\n",
    "## {id}: Title\n{text}\n",
    "## {id} Title\n\n{text}\n\n",
    "## [{id}] {text}\n",
    "## **{id}** — Title ##\n\n{text}\n\n",
    "### 3.1.2 {id} - Title\n\n{text}\n\n",
    "## Requirement {id}: Title\n\n{text}\n\n",
    "## ✅ {id}: Title\n\n{text}\n\n",
    "## Title ({id})\n\n{text}\n\n",
    "## Title {{#{id}}}\n\n{text}\n\n",
    '## <a name="anchor"></a>{id}\n\n{text}\n\n',
    '<a name="anchor"></a>\n## {id}\n\n{text}\n\n',
    "{id}\n-----\n\n{text}\n\n",
    "## Title\n\n**ID:** {id}\n**Priority:** High\n\n{text}\n\n",
    "## Title\n\n- **ID**: `{id}`\n- **Description**: {text}\n- **Status**: Draft\n\n",
    "## Title\n\n**MID**: 1a2b \\\n**UID**: {id}\n\n**Statement**: {text}\n\n**Rationale**: Safety.\n\n",
    "## {id}\n\n### Description\n\n{text}\n\n### Rationale\n\nSafety.\n\n",
    "## {id}\n\n| Field | Value |\n|---|---|\n| Description | {text} |\n| Priority | High |\n\n",
    "{id}: {text}\n",
    "{id} {text}\n\n",
    "{id}. {text}\n\n",
    "[{id}] {text}\n",
    "({id}) {text}\n\n",
    "**{id}** {text}\n",
    "**{id}:** {text}\n\n",
    "**[{id}]** {text}\n\n",
    "`{id}` – {text}\n\n",
    "**{id}: [** {text} **]**\n\n",
    "**{id}: [**{text}**]**\n\n",
    "[{id}] ⌈{text}⌋ (SYS-1)\n\n",
    "**{id} Title:** {text}\n\n",
    "**{id}** (Must): {text}\n\n",
    "**{id}: Title**\n\n{text}\n\n",
    "**{id}**\n{text}\n\n",
    "{id}\n\n{text}\n\n",
    "{id}\n: {text}\n\n",
    "- {id}: {text}\n",
    "* **{id}**: {text}\n  - Priority: High\n",
    "- [x] {id} - {text}\n",
    "1. **{id}** {text}\n",
    "- **{id}** Title\n\n  {text}\n\n",
    "> **{id}**: {text}\n\n",
    "{text} [{id}]\n\n",
    "| ID | {id} |\n|---|---|\n| Description | {text} |\n| Safety class | B |\n\n",
    "| ID | Requirement |\n|---|---|\n| **{id}** | {text} |\n\n",
    "| Kennung | Anforderung | Status |\n|:-|:-|:-|\n| {id} | {text} | ok |\n\n",
    "| # | Req. ID | Description |\n|---|---|---|\n| 1 | {id} | {text} |\n\n",
    "| ID | Concern |\n|---|---|\n| **{id}: Title** | {text} |\n\n",
    "| ID | Requirement |\n|---|---|\n| [{id}] | {text} |\n\n",
    "| Requirement | Description |\n|---|---|\n| {id} {text} | Because. |\n\n",
    "| What | Why |\n|---|---|\n| {id} | {text} |\n\n",
    "<table>\n<tr><th>ID</th><th>Text</th></tr>\n<tr>\n"
    "<td>{id}</td>\n<td><p>{text}</p></td>\n</tr>\n</table>\n\n",
    "```{{req}} Title\n:id: {id}\n:status: open\n\n{text}\n```\n\n",
    ":::{{sysreq}} Title\n---\nid: {id}\n---\n{text}\n:::\n\n",
    "```{{eval-rst}}\n.. req:: Title\n   :id: {id}\n\n   {text}\n```\n\n",
    '!!! requirement "{id}"\n\n    {text}\n\n',
]


@pytest.mark.parametrize("style", STYLES)
def test_styles(read, style):
    source = (
        "# Doors\n\nIntroduction.\n\n"
        + style.format(id="DR-1", text=LOCK)
        + style.format(id="DR-2", text=OPEN)
    )
    document = read("doors.md", source)
    assert [(r.id, r.text) for r in document.requirements] == [("DR-1", LOCK), ("DR-2", OPEN)]
    lines = source.split("\n")
    for requirement in document.requirements:
        line, column, _, end = requirement.id_span
        assert lines[line][column:end] == requirement.id
        assert requirement.span.line <= line <= requirement.span.end_line
        assert requirement.name in ("", "Title")
        assert requirement.parent is None


@pytest.mark.parametrize(
    "id",
    [
        "R1", "REQ-001", "FR1.2", "FR 12", "Req-3a", "req-12", "REQ_DOOR_LOCK", "REQ-door-lock",
        "NFR-P1", "R.4",
        "SYS-REQ-DOOR-001", "SRS_LIST_01_001", "SRS-3.A3.4.a", "SWS_Can_00017", "cES1000", "Door-7", "REQ#12",
        "Requirement 3.1", "RS-001", "ТР-1", "req~door.lock~2", "SW/DOOR/12", "E2E-1", "0042-REQ-7",
    ],
)  # fmt: skip
@pytest.mark.parametrize("style", ["## {}\n\n{}", "**{}**: {}"])
def test_id_shapes(statements, id, style):
    assert statements("doors.md", style.format(id, LOCK)) == [(id, LOCK)]


def test_context_and_spans(read):
    source = """
        # Train

        The MCB is the main circuit breaker.

        ## Doors

        ### R-1 Locking

        The door shall lock
        when:

        - the train moves, or
        - the driver *asks*.

        #### R-7

        It shall stay locked.

        ## Brakes

        - R-2: The brake shall hold.
          - R-3: Also on a slope.
        - R-2.1: Also in winter.
    """
    document = read("train.md", source)
    first, child, brake, slope, winter = document.requirements
    assert (first.name, first.text) == (
        "Locking",
        "The door shall lock when:\nthe train moves, or\nthe driver asks.",
    )
    assert (first.span, first.id_span) == (Span(6, 0, 12, 20), Span(6, 4, 6, 7))
    assert (child.headings, child.parent) == (("Train", "Doors"), "R-1")
    assert (brake.headings, brake.parent) == (("Train", "Brakes"), None)
    assert slope.parent == winter.parent == "R-2"
    assert document.prose == "The MCB is the main circuit breaker."


def test_markup_is_removed_but_placeholders_stay(statements):
    source = (
        r"R\_1: The `door_id` shall [lock](x.md) ~~open~~ in <TIMEOUT> &amp; "
        r"a_b_c<br>2 * 3 \- ![icon](i.png)<!-- x -->"
    )
    assert statements("a.md", source) == [("R_1", "The door_id shall lock in <TIMEOUT> & a_b_c 2 * 3 -")]


@pytest.mark.parametrize(
    "hidden",
    [
        "```\nR-9: It shall not.\n```",
        "````md\n```\n## R-9\n```\n````",
        "- Example:\n\n  ~~~\n  R-9: It shall not.\n  ~~~",
        "> ```\n> R-9: It shall not.\n> ```",
        "Example:\n\n    R-9: It shall not.",
        "<!--\n\nR-9: It shall not.\n\n-->",
        "~~R-9: It shall not.~~",
        "<!-- oft:off -->\n`req~a~1`\n\nIt shall not.\n<!-- oft:on -->",
        "R-1 applies to all doors, which shall be red.",
        "Depends on:\n\n- R-1\n- R-9",
        "- [R-1: Locking](#r-1)",
        "## Verification\n\n| ID | Description |\n|---|---|\n| R-1 | By test of the lock |",
        "## References\n\n- RD-1: Door drawing\n- RD-2: Brake drawing",
    ],
)
def test_what_is_not_a_requirement(statements, hidden):
    assert statements("requirements.md", f"# Doors\n\n{hidden}\n\n## R-1 Locking\n\n{LOCK}\n") == [
        ("R-1", LOCK)
    ]


def test_the_number_of_a_standard_is_no_id(statements):
    source = f"EN-14752: The door shall comply with it.\n\n## R-1 Locking\n\n{LOCK}\n"
    assert statements("requirements.md", source, strays=1) == [("R-1", LOCK)]


def test_a_wrapped_reference_starts_nothing(statements):
    source = "R-1: The door shall lock as in\nR-2. It shall hold for\n5. Seconds.\n\nR-2: It shall open."
    assert statements("a.md", source) == [
        ("R-1", "The door shall lock as in R-2. It shall hold for 5. Seconds."),
        ("R-2", "It shall open."),
    ]


def test_the_documents_own_number_is_no_requirement(statements):
    assert statements("a.md", f"# SRS-12 Door control\n\nFor the new train.\n\n## R-1\n\n{LOCK}") == [
        ("R-1", LOCK)
    ]


@pytest.mark.parametrize("second", ["## R-1\n\n{}", "R-1: {}", "| ID | Text |\n|-|-|\n| R-1 | {} |"])
def test_repeated_ids_are_kept(statements, second):
    assert statements("a.md", f"## R-1\n\n{LOCK}\n\n## More\n\n{second.format(OPEN)}") == [
        ("R-1", LOCK),
        ("R-1", OPEN),
    ]


def test_openfasttrace(read):
    source = """
        ## Locking
        `req~lock~1`
        Status: draft

        Doors lock.

        Rationale:

        Safety.

        Covers:
        * [`feat~doors~1`](#doors)

        Needs: dsn
    """
    (requirement,) = read("a.md", source).requirements
    assert (requirement.id, requirement.name, requirement.text) == ("req~lock~1", "Locking", "Doors lock.")


def test_criteria_that_count_again_belong_to_their_requirement(statements):
    criteria = f"- AC-1: {LOCK}\n- AC-2: {OPEN}"
    source = f"## FR-1\n\n{criteria}\n\n## FR-2\n\n{criteria}"
    assert statements("a.md", source) == [(id, f"AC-1: {LOCK}\nAC-2: {OPEN}") for id in ("FR-1", "FR-2")]


def test_a_series_in_plain_words_goes_with_the_others(statements):
    source = (
        f"## DR-1\n\n{LOCK}\n\n## GEN-1\n\nManuals are in French.\n\n# Assumptions\n\n## AS-1\n\nIt is dry."
    )
    assert statements("a.md", source) == [("DR-1", LOCK), ("GEN-1", "Manuals are in French.")]


def test_front_matter(read):
    (requirement,) = read("a.md", f"---\nid: DR-1\ntitle: 'Locking'\n---\n# Locking\n\n{LOCK}\n").requirements
    assert (requirement.id, requirement.name, requirement.text) == ("DR-1", "Locking", LOCK)
    assert requirement.id_span == Span(1, 4, 1, 8)


def test_numbered_clauses(read):
    source = (
        "# Door specification\n\n## 3.1 Locks\n\n"
        "3.1.1 The door shall lock.\n3.1.2 The lock is red.\n\nSee above."
    )
    assert [(r.id, r.text, r.headings[-1]) for r in read("a.md", source).requirements] == [
        ("3.1.1", LOCK, "3.1 Locks"),
        ("3.1.2", "The lock is red.", "3.1 Locks"),
    ]


def test_list_numbers_are_ids_unless_they_start_again(statements):
    items = f"1. {LOCK}\n2. {OPEN}\n\n"
    assert statements("requirements.md", items) == [("1", LOCK), ("2", OPEN)]
    assert statements("requirements.md", f"{items}# More\n\n{items}", strays=1) == []


def test_lists_below_numbered_requirements_belong_to_them(statements):
    source = f"### Requirement 1\n\nDoors.\n\n#### Acceptance Criteria\n\n1. {LOCK}\n2. {OPEN}\n"
    assert statements("requirements.md", source) == [("Requirement 1", f"Doors.\n{LOCK}\n{OPEN}")]


def test_plain_wording_needs_a_sign(read, statements):
    source = "## S-1\n\nDoors lock.\n\n## S-2\n\nDoors open.\n"
    expected = [("S-1", "Doors lock."), ("S-2", "Doors open.")]
    assert "id_pattern" in read("notes.md", source).why_empty
    assert statements("notes.md", source, named=True) == expected
    assert statements("srs/doors.md", source) == expected
    assert statements("notes.md", f"# Requirements\n\n{source}") == expected


def test_id_pattern(statements):
    source = "## door:lock\n\nDoors lock.\n\n# Other\n\nR-1: It shall open.\n"
    assert statements("a.md", source, strays=1, id_pattern=r"(?i)^(DOOR):\w+$") == [
        ("door:lock", "Doors lock.")
    ]


@pytest.mark.parametrize(
    ("tail", "cause", "kept"),
    [
        ("```\nR-2: It shall open.", "not closed", 1),
        ("<!-- later\nR-2: It shall open.", "not closed", 1),
        (
            "<<<<<<< HEAD\nR-2: It shall open.\n=======\nR-2: It shall shut.\n>>>>>>> main",
            "merge conflict",
            0,
        ),
    ],
)
def test_half_typed(read, tail, cause, kept):
    document = read("a.md", f"R-1: {LOCK}\n\n{tail}\n")
    (problem,) = document.problems
    assert (problem.code, problem.span.line) == (Code.UNREADABLE, 2)
    assert cause in problem.message
    assert len(document.requirements) == kept


def test_a_heading_without_text_yet_stays_a_requirement(statements):
    assert statements("a.md", f"## DR-1\n\n{LOCK}\n\n## DR-2\n") == [("DR-1", LOCK), ("DR-2", "")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_as_saved(read, encoding, newline):
    source = "## R-1\n\nDie Tür muss bei ±5 °C “schließen”.\n\n## R-2\n\nSie muss öffnen.\n"
    assert read("a.md", source.replace("\n", newline).encode(encoding)) == read("a.md", source)


def test_only_line_ends_count_as_lines(read):
    _, second = read("a.md", f"R-1: It shall\u2028lock\x0c now.\n\n🚂 R-2: {OPEN}").requirements
    assert second.id_span == Span(2, 2, 2, 5)


@given(
    st.lists(
        st.sampled_from(["## REQ-{}", "```", "````", "~~~", "text", "", "    ## REQ-{}", "<!-- a -->"]),
        max_size=14,
    )
)
def test_headings_agree_with_commonmark(read, templates):
    source = "\n".join(["text", *(template.format(number) for number, template in enumerate(templates))])
    tokens = MarkdownIt().parse(source)
    expected = [
        tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"
    ]
    assert [requirement.id for requirement in read("a.md", source).requirements] == expected


@given(
    st.lists(
        st.sampled_from(["**", "R-1", "a", " ", "_", "*", ":", "\\-", "`", "[", "]", "&", "."]), max_size=9
    )
)
def test_inline_text_agrees_with_commonmark(pieces):
    source = "".join(pieces).strip()
    tokens = MarkdownIt().parseInline(source)[0].children
    assert plain_markdown(source)[0].split() == "".join(token.content for token in tokens).split()


def test_a_heading_that_only_groups_requirements_is_a_section(read):
    (requirement,) = read("a.md", f"# Train\n\n## R-1 Doors\n\n### R-1.1\n\n{LOCK}\n").requirements
    assert (requirement.id, requirement.headings) == ("R-1.1", ("Train", "R-1 Doors"))


def test_hidden_words_are_not_part_of_the_statement(read):
    [requirement] = read("a.md", "R-1: The door shall <span hidden>not</span> lock.").requirements
    assert requirement.text == "The door shall lock."
