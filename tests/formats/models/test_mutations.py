"""Any one change inside an element changes its parts, and saving the file differently does not.

The extent of an element and the list of what is not watched are written here again from docs/model-formats.md,
on plain XML. ELTOR_MUTATIONS sets how many changes are tried in each third-party sample; `-s` shows the counts.
"""

import csv
import io
import os
import random
import re
import shutil
import subprocess
import zipfile
from collections import Counter, defaultdict
from hashlib import md5
from pathlib import Path

import pytest

from eltor.core.strings.wording import canonical
from eltor.formats.models import build_graph, read_model
from tests.formats.models import samples, test_captions, test_parts
from tests.formats.models.markup import Node, parse

EMF = [Path(f"/usr/share/java/eclipse-emf-{name}.jar") for name in ("common", "ecore", "ecore-xmi")]
MUTATIONS = int(os.environ.get("ELTOR_MUTATIONS", 0))
OWN = samples.EVERY_DIALECT | {
    f"{module.__name__.rpartition('_')[2]} {name}": getattr(module, name)
    for module, names in (
        (test_parts, "PROCESS SYSML FUNCTIONS EA STEPS"),
        (test_captions, "PAPYRUS ENTERPRISE_ARCHITECT CAPELLA UNKNOWN"),
    )
    for name in names.split()
}

# Each is matched against `tag/tag/tag@attribute`, without the prefixes of tags.
NOT_WATCHED = {
    "XML and ids": r"@(xmlns.*|xmi[:.](id|uuid|version)|xsi:schemaLocation|id)$",
    "layout": r"/(BPMNDiagram|DiagramInfo|ownedDiagram|Diagram|mdOwnedDiagrams)[/@]"
    r"|/(signavioLabel|graphStyle|referenceExtension)[/@]"
    r"|Extension/.*/(appearance|labels|links|model|times|paths|flags|packageproperties)[/@]"
    r"|Extension/.*(/style@(appearance|object_style)|/coords@|@position$)",
    "book-keeping": r"Extension@extender|/project@|/code@(gentype|product_name)|@(exporter\w*|textFormat)$"
    r"|/extendedProperties@(tagged|package_name|diagram|privatedata5|sequence_points|stateflags|relatedlinks)"
    r"|/owned\w+@(sid|review|status|visibleIn\w+)$|@(__EAStereoName|customNumberingData|modified)$",
    "repeated elsewhere": r"[/@](incoming|outgoing|coveredBy|association|owningAssociation|clientDependency"
    r"|supplierDependency)(@|$)|/appliedStereotypeInstance[/@]|@(base_\w+|modelElement)$"
    r"|Extension/.*/(element|attribute|operation|parameter|connector|source|target)@(name|xmi:idref)$",
}
_UNSEEN_IN_TEXT = re.compile(
    r"&lt;(head|style)\b.*?&lt;/\1(>|&gt;)|^tns:|&lt;/?[a-zA-Z].*?(>|&gt;)|&(amp;)?#?\w+;|<!\[CDATA\[|\$(XID|CLT)=.*?;",
    re.S,
)
# The order of these has no meaning in their language.
UNORDERED = re.compile(
    r"packagedElement|nestedClassifier|ownedOperation|ownedComment|subvertex|transition|node|edge|eClassifiers"
    r"|eStructuralFeatures|\w*[tT]ask|\w+Event|\w+Gateway|flowNodeRef|ownedFunctions|ownedFunctionalExchanges"
    r"|ownedStates|ownedTransitions|owned\w+Components|components__Repository|interfaces__Repository"
)


class Sample:
    def __init__(self, name, data):
        if name.endswith(".mdzip"):
            name, data = (
                "m.xml",
                zipfile.ZipFile(io.BytesIO(data)).read("com.nomagic.magicdraw.uml_model.model"),
            )
        self.name, self.text = name, data.decode("latin-1")
        self.root = parse(self.text)
        self.models = self.load(self.text)
        self.nodes = list(self.root.walk())
        uses = Counter(node.id for node in self.nodes)
        self.by_id = {node.id: node for node in self.nodes if uses[node.id] == 1 and not node.id.isdigit()}
        self.by_id.pop("", None)
        self.said_elsewhere = defaultdict(list)
        for node in self.nodes:
            in_extension = node.name in ("element", "attribute", "operation", "connector")
            for key, value in node.attributes.items():
                if key.startswith("base_") or (key == "xmi:idref" and in_extension):
                    self.said_elsewhere[value].append(node)
        self.fragments = dict(self._fragments(self.root, "/"))

    def load(self, text):
        declaration = re.match(r"(ï»¿)?<\?xml.*?\?>", self.text)
        start = declaration[0] if declaration and not text.startswith(declaration[0]) else ""
        return build_graph([read_model(self.name, (start + text).encode("latin-1"))])

    def _fragments(self, node, path):
        """Of the nodes that a link could go to."""
        places = Counter()
        for child in node.children:
            if child.tag.startswith("xmi:"):
                continue
            is_root = node.name == "XMI"
            own = f"/{places['']}" if is_root else f"{path}/@{child.name}.{places[child.name]}"
            places["" if is_root else child.name] += 1
            if child.name == "extensionElements" or "href" in child.attributes:
                continue
            fragment = child.id if child.id in self.by_id else own
            is_element = child.attributes and not any(key.startswith("base_") for key in child.attributes)
            if (
                is_element
                and "xmi:idref" not in child.attributes
                and self.find(self.models, fragment) is not None
            ):
                yield child, fragment
            yield from self._fragments(child, own)

    def find(self, models, fragment):
        return models.find(f"{self.name}#{fragment}")

    def views(self, models, fragment):
        """A link stays accepted while either is the same, so a change must show in both."""
        index = self.find(models, fragment)
        if index is None:
            return None, None
        parts = [part._replace(text=canonical(part.text)) for part in models.parts(index)]
        return parts, models.fingerprint_by_id(index)

    def name_of(self, models, fragment):
        return models.graph.elements[self.find(models, fragment)].name

    def places(self, linked):
        for inner in linked.walk():
            outside = [each for node in self.said_elsewhere.get(inner.id, ()) for each in node.walk()]
            for node in (inner, *outside):
                yield from ((node, *place) for place in node.places)

    def changed(self, node, key, value, draw):
        """Another target for a reference, another type for an element, else another word or number."""
        words = value.split()
        if words and all(word.lstrip("#") in self.by_id for word in words):
            old = self.by_id[draw.choice(words).lstrip("#")]
            others = [each.id for each in self.by_id.values() if each.tag == old.tag and each is not old]
            others = [other for other in others if other not in value and other != node.parent.id]
            if others:
                return value.replace(old.id, draw.choice(others), 1)
        if "?type=" in value:
            return f"other{value}"
        if key.endswith(":type") or key == "href" or "#" in value.replace("&#", "").replace("#NOTES#", ""):
            return f"{value}7"
        visible = _UNSEEN_IN_TEXT.sub(lambda markup: " " * len(markup[0]), value.replace("#NOTES#", " " * 7))
        if found := list(re.finditer(r"[A-Za-z]+|\d+", visible)):
            word = draw.choice(found)
            return (
                value[: word.start()]
                + (f"{word[0]}7" if word[0].isdigit() else f"un{word[0]}")
                + value[word.end() :]
            )
        return f"{value}7"

    def excuse(self, node, key):
        path = "".join(f"/{each.name}" for each in node.line()) + f"@{key}"
        for reason, pattern in NOT_WATCHED.items():
            if re.search(pattern, path) and (key != "id" or not node.id.isdigit()):
                return reason
        is_pointer = "href" in node.attributes or "xmi:idref" in node.attributes
        if key.endswith(":type") and (is_pointer or "Extension" in path or node.name in TYPES_SAY_NOTHING):
            return "repeated elsewhere"
        named = node.attributes.get("tag", node.attributes.get("metaKey", ""))
        tool = "".join(
            each.attributes.get("source", "") for each in node.line() if each.name == "eAnnotations"
        )
        if (
            key in ("name", "metaKey")
            and node.name in ("tag", "signavioMetaData")
            and not any(
                value for name, value in node.attributes.items() if name in ("value", "metaValue", "notes")
            )
        ):
            return "no value"
        if named in ("date_modified", "bgcolor") or (
            re.search("(?i)papyrus|uml2/2", tool) and "uml:" in self.text
        ):
            return "book-keeping"
        return "a link" if any(map(self._is_link, node.line())) else ""

    def _is_link(self, node):
        names = {node.type, node.name} & {"Abstraction", "Dependency", "Realization", "connector"}
        is_dependency = names and "equirement" in self.text
        return is_dependency or node.type.endswith(("Relation", "RequirementsTrace"))


TYPES_SAY_NOTHING = (
    "lowerValue",
    "upperValue",
    "ownedComment",
    "conditionExpression",
    "timeDate",
    "condition",
)


def mutate(sample, tries, counts):
    """Returns the changes that went unnoticed. Without `tries`, every value of every element is changed."""
    draw, missed = random.Random(sample.name), []
    elements = list(sample.fragments)
    if tries:
        chosen = (draw.choice(elements) for _ in range(tries))
        cases = [(linked, *draw.choice(list(sample.places(linked)))) for linked in chosen]
    else:
        cases = [(linked, *place) for linked in elements for place in sample.places(linked)]
    for linked, node, key, start, end in cases:
        if reason := sample.excuse(node, key):
            counts[f"on the list: {reason}"] += 1
            continue
        old = sample.text[start:end]
        new = sample.changed(node, key, old, draw)
        models = sample.load(sample.text[:start] + new + sample.text[end:])
        fragment = sample.fragments[linked]
        views = zip(sample.views(sample.models, fragment), sample.views(models, fragment), strict=True)
        is_noticed = all(before != after for before, after in views) or (
            sample.name_of(models, fragment) != sample.name_of(sample.models, fragment)
        )
        assert models.graph.elements, models.problems
        counts["noticed" if is_noticed else "missed"] += 1
        if not is_noticed:
            missed.append(f"{sample.name}#{fragment}: {node.tag}@{key}: {old[:80]!r} -> {new[:80]!r}")
    return missed


def rewrapped(root, draw):
    for node in root.walk():
        for key in node.attributes.keys() & {"description", "summary", "body", "value", "documentation"}:
            node.attributes[key] = node.attributes[key].replace(" the ", "&#10;  the ")
            if "&lt;" not in node.attributes[key]:
                node.attributes[key] = re.sub(r"(?<= [a-z]{4}-)(?=[a-z])", "&#10;", node.attributes[key])
        node.contents = [
            each if isinstance(each, Node) else each.replace(" the ", "\n  the ") if each.strip() else "\r\n"
            for each in node.contents
        ]


def with_other_attribute_order(root, draw):
    for node in root.walk():
        node.attributes = dict(draw.sample(list(node.attributes.items()), len(node.attributes)))


def with_newer_namespaces(root, draw):
    for node in root.walk():
        for key, value in node.attributes.items():
            if key.startswith("xmlns:") or (key == "href" and value.startswith("http://www.omg.org")):
                node.attributes[key] = re.sub(r"/(\d\.\d\.\d|201[13]\d{4})\b", "/20161101", value)


def with_new_ids(root, draw):
    """Returns the new id for each old one."""
    lasting = {node.id for node in root.walk() if len(node.id) > 15 and len(re.findall(r"\d", node.id)) > 3}
    lasting -= {each.id for node in root.walk() if node.name == "Extension" for each in node.walk()}
    new = {old: f"_{md5(old.encode()).hexdigest()}0" for old in lasting}

    def renew(text):
        return re.sub(r"[\w.-]{16,}", lambda old: new.get(old[0], old[0]), text)

    for node in root.walk():
        is_elsewhere = not node.attributes.get("href", "#").startswith("#")
        node.attributes = {
            key: value if is_elsewhere else renew(value) for key, value in node.attributes.items()
        }
        node.contents = [each if isinstance(each, Node) else renew(each) for each in node.contents]
    return new


def reordered(root, draw):
    for node in root.walk():
        places = [
            place
            for place, each in enumerate(node.contents)
            if isinstance(each, Node) and UNORDERED.fullmatch(each.name)
        ]
        moved = [node.contents[place] for place in places]
        if len({each.attributes.get("name") or each.id or id(each) for each in moved}) == len(moved):
            draw.shuffle(moved)
        for place, each in zip(places, moved, strict=True):
            node.contents[place] = each


def resave(sample, most, counts):
    """Returns the elements whose links would turn suspect."""
    draw, noisy = random.Random(sample.name), []
    elements = sample.models.graph.elements
    chosen = draw.sample(range(len(elements)), min(most, len(elements)))
    for change in (rewrapped, with_other_attribute_order, with_newer_namespaces, with_new_ids, reordered):
        if change is reordered and "//@" in sample.text:
            continue  # References by position would lead elsewhere.
        root = parse(sample.text)
        new_ids = change(root, draw) or {}
        models = sample.load(str(root))
        for index in chosen:
            fragment = elements[index].id
            if change is reordered and re.search(r"/@|\.\d", fragment):
                continue
            before = sample.views(sample.models, fragment)
            noisy += compare(
                before, sample.views(models, new_ids.get(fragment, fragment)), counts, change.__name__
            )
    return [f"{sample.name}: {each}" for each in noisy]


def compare(before, after, counts, change):
    is_quiet = before[0] == after[0] or before[1] == after[1]
    counts[f"{change}: {'quiet' if is_quiet else 'suspect'}"] += 1
    return (
        []
        if is_quiet
        else [f"{change}: {[part[:3] for part in sorted(set(before[0]) ^ set(after[0] or ()))[:2]]}"]
    )


def third_party(shared, largest):
    folder = shared / "samples" / "models"
    with (folder / "EXPECTED.tsv").open(encoding="utf-8") as listing:
        paths = [folder / row["file"] for row in csv.DictReader(listing, delimiter="\t")]
    return [path for path in paths if MUTATIONS or path.stat().st_size < largest]


@pytest.fixture
def counts():
    counts = Counter()
    yield counts
    print("", *(f"{count:8,} {name}" for name, count in sorted(counts.items())), sep="\n")


def test_our_own_files(counts):
    own = [Sample(name, text.encode()) for name, text in OWN.items()]
    faults = [fault for sample in own for fault in mutate(sample, 0, counts) + resave(sample, 100, counts)]
    assert not faults, "\n".join(faults)
    assert counts["noticed"] > 400


def test_third_party_samples(shared, counts):
    faults = []
    for path in third_party(shared, largest=70_000):
        sample = Sample(path.name, path.read_bytes())
        if sample.fragments:
            faults += mutate(sample, MUTATIONS or 8, counts) + resave(sample, 10 * (MUTATIONS or 2), counts)
    assert not faults, "\n".join(faults)
    assert counts["noticed"] > 100


def resaved_by_emf(paths, folder, counts):
    if not (shutil.which("java") and all(jar.exists() for jar in EMF)):
        pytest.skip("needs Java and Debian's libeclipse-emf-ecore-xmi-java")
    java = ["java", "-cp", os.pathsep.join(map(str, EMF)), Path(__file__).with_name("Resave.java")]
    subprocess.run([*java, folder, *paths], check=True)
    metamodels = [read_model(str(path), path.read_bytes()) for path in paths if path.suffix == ".ecore"]
    noisy = []
    for number, path in enumerate(paths):
        before, *saved = (
            build_graph([read_model(str(path), each.read_bytes())], metamodels)
            for each in (path, folder / f"{number}.plain", folder / f"{number}.verbose")
        )
        for after in saved:
            for index, element in enumerate(before.graph.elements):
                # EMF writes out a generic type for each plain one, or the reverse.
                if element.kind != "EGenericType":
                    views = (before.parts(index), 0), (after.parts(after.find(element.uri)), 1)
                    noisy += [f"{element.uri}: {each}" for each in compare(*views, counts, "saved by EMF")]
    return noisy


def test_emf_saves_our_own_files(tmp_path, counts):
    paths = [tmp_path / "train.ecore", tmp_path / "train.xmi"]
    for path, text in zip(paths, (samples.METAMODEL, samples.INSTANCE), strict=True):
        path.write_text(text)
    assert resaved_by_emf(paths, tmp_path, counts) == []
    assert 'xsi:type="Car"' in (tmp_path / "1.verbose").read_text()


@pytest.mark.skipif(not MUTATIONS, reason="takes half a minute; set ELTOR_MUTATIONS")
def test_emf_saves_third_party_samples(shared, tmp_path, counts):
    paths = [path for path in third_party(shared, 0) if path.suffix == ".ecore" or "railway" in path.name]
    faults = resaved_by_emf(sorted(paths, key=lambda path: path.suffix), tmp_path, counts)
    assert not faults, "\n".join(faults[:: len(faults) // 20 + 1])
