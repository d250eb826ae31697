"""StrictDoc on the sample of its own sources. ELTOR_PEERS names the folder with `strictdoc`, if PATH does not."""

import os
import re
import shutil
from pathlib import Path

SAMPLES = Path(os.environ.get("ELTOR_DATA", Path(__file__).parents[2] / "shared"), "samples/chains")
PROGRAM = shutil.which("strictdoc", path=os.environ.get("ELTOR_PEERS"))

_SETTINGS = """\
from strictdoc.core.project_config import ProjectConfig


def create_config():
    return ProjectConfig(
        project_features=["REQUIREMENT_TO_SOURCE_TRACEABILITY"],
        include_doc_paths=["docs/"],
        include_source_paths=["strictdoc/**", "tests/**"],
    )
"""


def prepare(root: Path) -> None:
    """StrictDoc stops at the first link that points nowhere, and the sample lacks some documents and files."""
    (root / "strictdoc_config.py").write_text(_SETTINGS)
    texts = {path: path.read_text("utf-8") for path in root.glob("docs/*.sdoc")}
    known = set(re.findall(r"^UID: (.*)", "\n".join(texts.values()), re.MULTILINE))

    def kept(relation: re.Match[str]) -> str:
        return relation[0] if relation[1] in known or (root / relation[1]).exists() else ""

    for path, text in texts.items():
        text = re.sub(
            r"(?m)^- TYPE: (?:Parent|File)\n(?:  FORMAT.*\n)?  (?:VALUE|PATH): (.*)\n(?:  .*\n)*", kept, text
        )
        text = re.sub(r"\[LINK: (.*?)\]", r"\1", re.sub(r"(?m)^RELATIONS:\n(?!- )", "", text))
        path.write_text(text, "utf-8")
    for path in (*root.glob("strictdoc/**/*.py"), *root.glob("tests/**/*.py")):
        text = path.read_text("utf-8")
        for id in set(re.findall(r"SDOC-\w+-\d+", text)) - known:
            text = re.sub(rf", {id}\b|@relation\({id}, scope=\w+\)", "", text)
        path.write_text(text, "utf-8")
