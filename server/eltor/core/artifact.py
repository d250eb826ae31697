"""Whatever can be linked: a requirement, a model element, a function, a test, an issue or a commit."""

from typing import NamedTuple

from eltor.core.source import FILE_START, Span

REQUIREMENT = "requirement"
"""The kind of every artifact that states a requirement, whatever its format calls it."""


class Part(NamedTuple):
    """One named share of an artifact's extent. A change to it makes the artifact's links suspect."""

    name: str
    """Unique in its artifact: `other text`, `figures`, `contents`, or the name of an attribute."""
    text: str
    """Plain text, to show old and new side by side. How it is wrapped does not count."""
    digest: str = ""
    """Of what `text` cannot spell out, such as a picture's bytes or the insides of a child."""
    is_source: bool = False
    """Whether `text` is source code as written. It is only shown then, and `digest` says whether it changed."""


class Artifact(NamedTuple):
    """A tuple, because a model has up to hundreds of thousands and tuples are the quickest to make."""

    file: str
    """Relative to the workspace root, with forward slashes."""
    id: str
    """As its file has it: a requirement's id, or EMF's URI fragment such as `//Door/open` or `//@regions.3`."""
    kind: str
    """For an element, the type without its prefix, else the XML tag."""
    name: str = ""
    """An element's name, or a requirement's title."""
    text: str = ""
    """A requirement's statement or an element's documentation, as plain text. It is shown and searched."""
    attributes: tuple[tuple[str, str], ...] = ()
    """Name and value of all other data; neither ids nor references that resolve."""
    role: str = ""
    """The feature of the container that holds it."""
    span: Span = FILE_START
    """For an element, the start tag. In a binary file, `line` is a row or an ordinal."""
    id_span: Span = FILE_START
    """Where a finding about it is shown."""
    headings: tuple[str, ...] = ()
    """The enclosing sections of a document, outermost first. Enclosing requirements are not among them."""
    parent: str | None = None
    """The id of the enclosing requirement in the same file."""
    parts: tuple[Part, ...] = ()
    """What is watched besides `wording`. Empty for an element, whose model works them out on demand."""
    retired: str = ""
    """The status that withdraws it, such as "Obsolete"."""
    caption: str = ""
    """What a person knows an element by that has no name, or only one that its tool made up."""

    @property
    def uri(self) -> str:
        """A whole file has no id."""
        return f"{self.file}#{self.id}" if self.id else self.file

    @property
    def wording(self) -> str:
        return f"{self.name}\n{self.text}".strip()

    @property
    def label(self) -> str:
        """On one line, as diagram tools break names to fit their boxes."""
        return self.caption or " ".join(self.name.split()) or self.id
