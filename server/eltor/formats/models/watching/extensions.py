"""The values in what tools add to a standard: Camunda's listeners, Cameo's multiplicities, tagged values."""

import re
from xml.parsers import expat

from eltor.core.strings.wording import canonical, digest
from eltor.formats.models.parsing.extensions import MEMO, describes_element
from eltor.formats.models.parsing.file import local_name

EXTENSION = "tool extension"
"""The name of the values that have none which a user would know."""
STATUS = "status in the tool"

_LAYOUT_TAGS = re.compile(
    # Cameo, and the BPMN tools of Signavio and W4
    r"ownedDiagram|diagramRepresentation|mdOwnedDiagrams|referenceExtension|signavioLabel|graphStyle"
    # Enterprise Architect
    r"|appearance|labels|links|model|times|paths|flags|packageproperties"
)
_LAYOUT_AND_BOOKKEEPING = re.compile(
    r"style\.(appearance|object_style)|coords\.(?!ordered|scale|length|precision)\w+|\w+\.position"
    r"|project\.\w+|code\.(gentype|product_name)"
    r"|extendedProperties\.(tagged|package_name|diagram|privatedata5|sequence_points|stateflags|relatedlinks)"
    r"|(element|attribute|operation|parameter|connector)\.name|Extension\.extender(ID)?"
    r"|(properties\.)?documentation(\.value)?"
)
_BOOKKEEPING_TAGS = re.compile(
    r"ea_(localid|guid|ntype|eleType|(source|target)(Name|Type|ID))|\$ea_xref_property|date_(created|modified)"
    r"|created|modified|lastloaddate|lastsavedate|package(_name|2)?|tpos|position|tagged|gentype|seqno|style"
    r"|styleex|line(mode|color|width|Style)|headStyle|[lmr][bt]|phase|complexity|(bg|border)color"
)
_OWN_IDS = re.compile(r"\$(XID|CLT)=[^$]*\$\1;")


def extension_values(excerpt: bytes) -> list[tuple[str, str]]:
    """Name and value, in the order of the file. An excerpt has been parsed once, and may lack its end tag."""
    reader = _Reader()
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.text
    parser.Parse(excerpt, False)
    return reader.values


class _Reader:
    def __init__(self) -> None:
        self.values: list[tuple[str, str]] = []
        self._open: list[str] = []
        self._skipped = 0
        """How deep inside a tag that is left out."""
        self._is_verbose = False
        """Enterprise Architect writes every value and empty tag, and repeats the ends of a connector."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = local_name(tag)
        is_subject = describes_element(tag, attributes)
        if self._skipped or _LAYOUT_TAGS.fullmatch(name) or (is_subject and self._open):
            self._skipped += 1
            return
        self._is_verbose |= is_subject
        self._open.append(name)
        values = {
            local_name(key): value
            for key, value in sorted(attributes.items())
            if not key.startswith(("xmlns", "xmi:", "xmi.", "xsi:"))
            or (key == "xmi:idref" and not self._is_verbose)
        }
        if name in ("lowerValue", "upperValue") and values.keys() <= {"value", "name", "visibility"}:
            self.values.append((name, values.get("value", "0")))
        elif name in ("tag", "TaggedValue", "property", "signavioMetaData") and self._take_tagged(values):
            pass
        else:
            self._take(name, values)

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped -= 1
        else:
            self._open.pop()

    def text(self, text: str) -> None:
        if not self._skipped and not text.isspace():
            self._add(text)

    def _take_tagged(self, values: dict[str, str]) -> bool:
        key = next((key for key in ("name", "tag", "metaKey") if values.get(key)), None)
        if key is None:
            return False
        name = values.pop(key)
        values.pop("modelElement", None)
        if key == "tag" and name in ("status", "author", "version"):
            self.values += [(STATUS, values.get("value", ""))] if name == "status" else []
        elif key == "name" or not _BOOKKEEPING_TAGS.fullmatch(name):
            value, _, notes = values.pop("value", values.pop("metaValue", "")).partition("#NOTES#")
            notes = " ".join(filter(None, (notes, *values.values())))
            self.values.append((name, notes if value == MEMO else value))
            if notes and value != MEMO:
                self._add(f"{name} {_abridged(notes)}")
        return True

    def _take(self, tag: str, values: dict[str, str]) -> None:
        if tag == "project":
            self.values.append((STATUS, values.get("status", "")))
        elif documentation := values.get("value" if tag == "documentation" else "documentation"):
            self.values.append(("documentation", documentation))
        kept = [
            f"{key}={_abridged(_OWN_IDS.sub('', value)) if tag == 'xrefs' else value}"
            for key, value in values.items()
            if value
            and not _LAYOUT_AND_BOOKKEEPING.fullmatch(f"{tag}.{key}")
            and not (self._is_verbose and value in ("0", "false"))
        ]
        # An empty tag can be a switch.
        is_wrapper = tag in ("extensionElements", "Extension", "modelExtension")
        if kept or not (values or is_wrapper or self._is_verbose):
            self._add(" ".join(kept))

    def _add(self, text: str) -> None:
        self.values.append((EXTENSION, f"{'/'.join(self._open[1:] or self._open)} {text}"))


def _abridged(boilerplate: str) -> str:
    return digest([canonical(boilerplate)])
