"""From the bytes of a file to a `ModelFile`."""

from eltor.formats import limits
from eltor.formats.archive import read_members
from eltor.formats.models.collector import paused_collector
from eltor.formats.models.discovery import ARCHIVE_SUFFIX
from eltor.formats.models.parsing.file import ModelFile
from eltor.formats.models.parsing.scan import Scan
from eltor.formats.models.parsing.xmi1 import Xmi1Scan, is_xmi1
from eltor.formats.unreadable import UnreadableError

# MagicDraw keeps a project's own model and the part that it shares; older versions keep one XML file.
_MODEL_MEMBERS = ("uml_model.model", "uml_model.shared_model", ".xml", ".mdxml")


@paused_collector()
def read_model(file: str, data: bytes) -> ModelFile:
    """Never raises: a file that cannot be read whole gives a problem and no elements."""
    is_archive = file.lower().endswith(ARCHIVE_SUFFIX)
    try:
        parts = _models_in_archive(data) if is_archive else [data]
        scan = Xmi1Scan() if is_xmi1(parts[0]) else Scan()
        for part in parts:
            scan.read(part)
    except UnreadableError as error:
        return ModelFile(file, (error.problem(file),), is_text=not is_archive)
    return scan.result(file, is_text=not is_archive)


def _models_in_archive(data: bytes) -> list[bytes]:
    limits.check_size(len(data))
    members = read_members(data, lambda name: name.endswith(_MODEL_MEMBERS))
    if not members:
        raise UnreadableError("the archive holds no MagicDraw model")
    return [members[name] for name in sorted(members)]
