"""Finds the words of each requirement and edits them, with no help from the readers but the list of ids.

Each format gives `pieces`: the editable texts, with the id that they belong to and the name of their field.
"""

import csv
import io
import re
import zipfile
from typing import NamedTuple

import yaml
from lxml import etree
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from tests.formats.documents.test_reqif import archive


class Piece(NamedTuple):
    id: str
    field: str
    text: str
    place: object


def shuffled(items, chance):
    return chance.sample(list(items), len(items))


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


class Lines:
    """A requirement reaches to the next one, or to the end of its section or directive."""

    def __init__(self, file, data, ids):
        self.lines = lines = data.decode("utf-8-sig").splitlines()
        self.verbatim, headings = set(), {}
        if file.endswith(".md"):
            for token in MarkdownIt().parse("\n".join(lines)):
                if token.type == "heading_open":
                    headings[token.map[0]] = int(token.tag[1])
                elif token.type in ("fence", "code_block"):
                    self.verbatim.update(range(*token.map))
        else:
            rules = [
                (n - 1, line[0]) for n, line in enumerate(lines) if re.fullmatch(r"([=~^-])\1{3,}", line)
            ]
            styles = list(dict.fromkeys(style for _, style in rules))
            headings = {n: styles.index(style) + 1 for n, style in rules}
            headings |= {n: 1 for n, line in enumerate(lines) if re.fullmatch("[A-Z]+", line)}
        self.extents = self.locate(ids, headings)

    def locate(self, ids, headings):
        lines, starts = self.lines, {}
        for id in ids:
            pattern = re.compile(rf"(?:[#*`|\s]|:id:|UID\*\*:)*{re.escape(id)}(?![\w.-])")
            line = next(
                n for n, text in enumerate(lines)
                if pattern.match(text) and text[:2] != "* " and (n not in self.verbatim or ":id:" in text)
            )  # fmt: skip
            if ":id:" in lines[line]:
                line = next(n for n in range(line, -1, -1) if re.match(r"\s*(\.\. \w+::|`+\{)", lines[n]))
            elif "~" in id or "UID" in lines[line]:
                line = max(n for n in headings if n < line)
            starts[line] = id
        extents = {}
        for start, id in starts.items():
            first = lines[start]
            level = (
                headings.get(start)
                or max([(n, depth) for n, depth in headings.items() if n < start], default=(0, 9))[1]
            )
            ends = [n for n in starts if n > start] + [
                n for n, depth in headings.items() if n > start and depth <= level
            ]
            end = min(ends, default=len(lines))
            # A heading above the next requirement is that one's section.
            if (
                end in starts
                and (above := [n for n in headings if start < n < end])
                and headings.get(end, 9) > headings[above[0]]
            ):
                end = above[0]
            if first.startswith("`"):
                end = next(n for n in range(start + 1, end) if lines[n] == first[: first.index("{")])
            elif first.lstrip().startswith(".."):
                margin = first.index(".") + 1
                end = next((n for n in range(start + 1, end) if lines[n][:margin].strip()), end)
            elif "|" in first:
                end = start + 1
            extents[id] = range(start, end)
        return extents

    def pieces(self):
        for id, extent in self.extents.items():
            for number in extent:
                label = re.match(r"[\s*:]*([\w ]+?)\**:", self.lines[number])
                yield Piece(id, label[1] if label else "", self.lines[number], number)

    def edited(self, texts):
        return "\n".join([*(texts.get(n, line) for n, line in enumerate(self.lines)), ""]).encode()

    def saved_again(self, chance):
        text = self.edited({}).decode()
        yield "CRLF and a byte order mark", text.replace("\n", "\r\n").encode("utf-8-sig")
        yield "UTF-16", text.encode("utf-16")
        yield "wrapped", self.edited({n: self.wrapped(n, chance) for n in range(len(self.lines))})
        if reordered := self.reordered():
            yield "reordered", reordered

    def wrapped(self, number, chance):
        line, below = self.lines[number], self.lines[number + 1 : number + 2]
        gaps = [gap.start() for gap in re.finditer(r"(?<=[a-z]{2}) (?=[a-z]{2,} [a-z]+ )", line)]
        is_prose = re.match(r"\s*[A-Z][\w-]*:? [^|]*$", line) and not re.match(r"[=~^-]{3}", "".join(below))
        if not gaps or not is_prose or number in self.verbatim or re.match("[A-Z_]+: ", line):
            return line
        gap = chance.choice(gaps)
        return line[:gap] + "\n" + re.match(r"\s*", line)[0] + line[gap + 1 :]

    def reordered(self):
        """Each pair of neighbours that open alike changes places."""
        lines, extents = list(self.lines), sorted(self.extents.values(), key=lambda extent: extent.start)
        for first, second in zip(extents[::2], extents[1::2], strict=False):
            one, other = lines[first.start : first.stop], lines[second.start : second.stop]
            openings = {re.match(r"\W*", extent[0])[0] for extent in (one, other)}
            if first.stop == second.start and len(openings) == 1 and bool(one[-1]) == bool(other[-1]):
                lines[first.start : second.stop] = other + one
        return "\n".join([*lines, ""]).encode() if lines != self.lines else None


class StrictDoc(Lines):
    def __init__(self, file, data, ids):
        self.lines = data.decode().splitlines()
        self.fields, self.extents, self.verbatim = {}, {}, set()
        nodes, field, is_inside = [], "", False
        for number, line in enumerate(self.lines):
            if not is_inside and line.startswith("["):
                nodes.append(number)
            elif not is_inside and (key := re.match(r"[- ]*([A-Z_]+): ", line)):
                field = key[1]
            is_inside = line.endswith(">>>") or (is_inside and line != "<<<")
            self.fields[number] = field
        for start, end in zip(nodes, [*nodes[1:], len(self.lines)], strict=True):
            for id in set(ids) & {line.removeprefix("UID: ") for line in self.lines[start:end]}:
                self.extents[id] = range(start, end)

    def pieces(self):
        for id, extent in self.extents.items():
            yield from (Piece(id, self.fields[n], self.lines[n], n) for n in extent[1:])


class Doorstop:
    def __init__(self, file, data, ids):
        (self.id,) = ids
        head, self.body = data.decode(), None
        if file.endswith(".md"):
            _, head, self.body = head.split("---\n", 2)
        self.head = head

    def leaves(self, value, path=()):
        if isinstance(value, dict | list):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                yield from self.leaves(inner, (*path, key))
        elif value is not None:
            yield path, str(value)

    def pieces(self):
        for path, text in self.leaves(yaml.safe_load(self.head)):
            is_stamp = path[-1] == "sha" or (path[0] == "links" and len(path) > 2)
            yield Piece(self.id, "stamp" if is_stamp else path[0], text, path)
        if self.body:
            yield Piece(self.id, "text", self.body, "body")

    def edited(self, texts, **style):
        values = yaml.safe_load(self.head)
        for path in texts.keys() - {"body"}:
            holder = values
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = texts[path]
        head = yaml.safe_dump(dict(reversed(values.items())), **style)
        return (head if self.body is None else f"---\n{head}---\n{texts.get('body', self.body)}").encode()

    def saved_again(self, chance):
        yield "saved by PyYAML", self.edited({}, width=30)
        yield "reordered", self.edited({}, sort_keys=False)


class Csv:
    """A row without an id goes on with the one above."""

    def __init__(self, file, data, ids):
        text = data.decode("utf-8-sig")
        self.delimiter = max(",;", key=text.partition("\n")[0].count)
        self.locate(list(csv.reader(io.StringIO(text), delimiter=self.delimiter)), ids)

    def locate(self, rows, ids):
        def id_in(cell):
            return str(cell).partition(": ")[0] if cell is not None else ""

        self.rows = rows = [[*row, *[""] * (len(rows[0]) - len(row))] for row in rows]
        column = max(range(len(rows[0])), key=lambda column: sum(id_in(row[column]) in ids for row in rows))
        self.groups = []
        for number, row in enumerate(rows[1:], 1):
            if id_in(row[column]) or not self.groups:
                self.groups.append((id_in(row[column]), []))
            self.groups[-1][1].append(number)

    def pieces(self):
        for id, numbers in self.groups:
            for number in numbers:
                for column, (name, cell) in enumerate(zip(self.rows[0], self.rows[number], strict=False)):
                    yield Piece(id, name or "", "" if cell is None else str(cell), (number, column))

    def edited(self, texts):
        return self.written(
            [[texts.get((n, c), cell) for c, cell in enumerate(row)] for n, row in enumerate(self.rows)]
        )

    def written(self, rows, delimiter=None):
        csv.writer(output := io.StringIO(), delimiter=delimiter or self.delimiter).writerows(rows)
        return output.getvalue().encode()

    def saved_again(self, chance):
        yield "tabs", self.written(self.rows, "\t")
        yield "empty rows", self.written([row for filled in self.rows for row in (filled, [])])
        yield (
            "rows reordered",
            self.written(
                [
                    self.rows[0],
                    *(self.rows[n] for _, numbers in shuffled(self.groups, chance) for n in numbers),
                ]
            ),
        )
        order = shuffled([column for column, name in enumerate(self.rows[0]) if name], chance)
        order += range(len(order), len(self.rows[0]))
        yield "columns reordered", self.written([[row[column] for column in order] for row in self.rows])
        yield (
            "wrapped",
            self.written(
                [[re.sub(r"(?<=[a-z]) (?=shall )", "\n", cell) for cell in row] for row in self.rows]
            ),
        )


class Workbook(Csv):
    def __init__(self, file, data, ids):
        self.data = data
        self.locate(list(load_workbook(io.BytesIO(data)).worksheets[0].values), ids)

    def edited(self, texts, change=lambda sheet: None):
        book = load_workbook(io.BytesIO(self.data))
        for (row, column), text in texts.items():
            cell = book.worksheets[0].cell(row + 1, column + 1)
            cell.value = float(text) if type(cell.value) in (int, float) else text
        change(book.worksheets[0])
        book.save(data := io.BytesIO())
        return data.getvalue()

    def saved_again(self, chance):
        yield "saved by openpyxl", self.edited({})
        yield "empty rows", self.edited({}, lambda sheet: sheet.insert_rows(2, 3))


class Xml:
    """`place` is an element, and `text`, `tail` or the name of an attribute."""

    def load(self, file, data, is_wanted):
        self.members = members_of(data) if data.startswith(b"PK") else {"": data}
        self.trees = {name: etree.fromstring(xml) for name, xml in self.members.items() if is_wanted(name)}

    def edited(self, texts):
        def swap(place, text):
            element, name = place
            old = getattr(element, name) if name in ("text", "tail") else element.get(name)
            setattr(element, name, text) if name in ("text", "tail") else element.set(name, text)
            return old

        old = {place: swap(place, text) for place, text in texts.items()}
        members = self.members | {
            name: etree.tostring(tree, encoding="utf-8") for name, tree in self.trees.items()
        }
        for place, text in old.items():
            swap(place, text)
        return members.get("") or archive(members)


class Word(Xml):
    def __init__(self, file, data, ids):
        self.load(file, data, lambda name: name in ("word/document.xml", "word/footnotes.xml"))
        self.ids = ids

    def pieces(self):
        def opening(element):
            words = "".join(
                " " if node.tag.endswith("}p") else node.text or "" for node in element.iter("{*}p", "{*}t")
            )
            return next((word for word in re.findall(r"[\w.-]+", words)[:2] if word in self.ids), None)

        notes = {note.values()[0]: note for note in self.trees.get("word/footnotes.xml", ())}
        id, level, section = None, 0, 0
        for block in self.trees["word/document.xml"].find("{*}body"):
            style = "".join(node.values()[0] for node in block.iterfind("{*}pPr/{*}pStyle"))
            if heading := re.fullmatch(r"Heading(\d)", style):
                section = int(heading[1])
                id = id if section > level else None
            rows = block.findall("{*}tr")
            is_list = bool(rows) and not opening(block) and any(map(opening, rows))
            for element in rows if is_list else [block]:
                if is_list or opening(element):
                    id, level = opening(element), section
                cited = [notes[node.values()[0]] for node in element.iter("{*}footnoteReference")]
                for node in (node for holder in (element, *cited) for node in holder.iter("{*}t") if id):
                    yield Piece(id, "", node.text or "", (node, "text"))
            id = None if is_list else id

    def saved_again(self, chance):
        yield "packed again", self.edited({})
        for text in list(self.trees["word/document.xml"].iterfind(".//{*}r/{*}t")):
            run, cut = text.getparent(), chance.randint(0, len(text.text or ""))
            if all(child.tag.endswith(("}t", "}rPr")) for child in run) and len(run.findall("{*}t")) == 1:
                run.addnext(second := etree.fromstring(etree.tostring(run, with_tail=False)))
                text.text, second[-1].text = (text.text or "")[:cut], (text.text or "")[cut:]
        yield "runs split", self.edited({})


class ReqIf(Xml):
    def __init__(self, file, data, ids):
        """`ids` has the id of each object's identifier."""
        self.load(file, data, lambda name: not name or (name.endswith(".reqif") and "/._" not in name))
        # A picture that is at hand counts by its content, and another path may lead to the same.
        self.paths = ("href",) if data.startswith(b"PK") else ("href", "data")
        self.ids = ids

    def pieces(self):
        for root in list(self.trees.values())[:1]:
            defined = {node.get("IDENTIFIER"): node for node in root.iterfind(".//*[@IDENTIFIER]")}
            for owner in root.iter("{*}SPEC-OBJECT"):
                if id := self.ids.get(owner.get("IDENTIFIER")):
                    for value in owner.iterfind("{*}VALUES/*"):
                        reference = value.findtext("{*}DEFINITION/*", "").strip()
                        name = defined.get(reference, value).get("LONG-NAME") or reference
                        yield from (Piece(id, name, text, place) for text, place in self.texts(value))

    def texts(self, value):
        yield value.get("THE-VALUE", ""), (value, "THE-VALUE")
        # An identifier that names no choice stands for another choice.
        yield from ((node.text, (node, "text")) for node in value.iter("{*}ENUM-VALUE-REF"))
        for node in value.iterfind("{*}THE-VALUE//*"):
            yield from (
                (text or "", (node, name)) for text, name in ((node.text, "text"), (node.tail, "tail"))
            )
            yield from ((node.get(name, ""), (node, name)) for name in self.paths)

    def saved_again(self, chance):
        yield "saved by lxml", self.edited({})
        texts = [piece for piece in self.pieces() if piece.place[1] in ("text", "tail")]
        yield "wrapped", self.edited({piece.place: piece.text.replace(" ", "\n  ") for piece in texts})
        for root in self.trees.values():
            for holder in root.iter("{*}SPEC-OBJECTS", "{*}SPEC-RELATIONS"):
                holder[:] = shuffled(holder, chance)
            for holder in root.iterfind(".//{*}SPEC-OBJECT/{*}VALUES"):
                holder[:] = sorted(
                    holder.findall("*"), key=lambda value: value.findtext("{*}DEFINITION/*", ""), reverse=True
                )
        yield "reordered", self.edited({})


def editor(file, data, requirements):
    ids = [requirement.id for requirement in requirements]
    suffix = file.rpartition(".")[2]
    if suffix.startswith("reqif"):
        return ReqIf(file, data, {dict(r.attributes).get("IDENTIFIER", r.id): r.id for r in requirements})
    if suffix == "yml" or b"\nnormative: " in data:
        return Doorstop(file, data, ids)
    return {"sdoc": StrictDoc, "csv": Csv, "xlsx": Workbook, "docx": Word}.get(suffix, Lines)(file, data, ids)
