"""Finding the sentence encoder: the default one, a folder, or none."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from eltor.cache import Cache, cache_key
from eltor.core.installation.shipped import SHIPPED
from eltor.core.source import EltorError
from eltor.text import default_encoder
from eltor.text.encoder import Encoder, runtime_fault
from eltor.workspace.loading.settings import SETTINGS_FILE

NONE = "none"
DEFAULT = default_encoder.NAME
_FILES = default_encoder.FILES
_USUAL_FILES = ("onnx/model.onnx", "tokenizer.json")
_BUNDLED = SHIPPED / "encoder"
"""Only the wheel of an offline bundle has it."""
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")
_RETRY_SECONDS = 3600
_DOWNLOADS = Cache("encoders", 2, 1 << 20)
_LEXICAL = "Suggestions come from the lexical ranker, which compares words but not their meaning"


class Choice(NamedTuple):
    name: str
    is_users_own: bool
    """A workspace's settings may name a folder, but must not start a download of their choosing."""


def chosen_encoder(setting: str | None) -> Choice:
    own = os.environ.get("ELTOR_ENCODER")
    return Choice(own, True) if own else Choice(setting or DEFAULT, False)


def open_encoder(choice: Choice, root: Path, notify: Callable[[str], None]) -> Encoder | None:
    """None, with a notice, where the lexical ranker has to serve."""
    if choice.name == NONE:
        notify(f'{_LEXICAL}: the encoder is set to "none".')
        return None
    if fault := runtime_fault():
        notify(f"{_LEXICAL}: {fault}")
        return None
    folder = Path(choice.name).expanduser().absolute() if choice.is_users_own else root / choice.name
    if folder.is_dir():
        files = _in_folder(folder)
    elif choice.name == DEFAULT and _BUNDLED.is_dir():
        files = _in_folder(_BUNDLED)
    elif choice.name == DEFAULT or (choice.is_users_own and _is_hub_name(choice.name)):
        if not (files := _from_hub(choice.name, notify)):
            return None
    else:
        source = "ELTOR_ENCODER" if choice.is_users_own else SETTINGS_FILE
        raise EltorError(
            f'{source}: the encoder "{choice.name}" is not a folder. Name a folder or "none"; '
            "only ELTOR_ENCODER can name another model on Hugging Face."
        )
    digests = tuple(map(_sha256, files))
    if choice.name == DEFAULT and not folder.is_dir() and digests != default_encoder.SHA256:
        notify(f"{_LEXICAL}: the files in {files[1].parent} are not those of {DEFAULT}. Delete that folder.")
        return None
    return Encoder(files[0], files[1], cache_key(digests))


def _is_hub_name(name: str) -> bool:
    """A mistyped path must not be sent to the hub."""
    return bool(_HUB_NAME.fullmatch(name)) and not Path(name).parent.is_dir()


def _in_folder(folder: Path) -> list[Path]:
    names = (_FILES[0], _USUAL_FILES[0])
    paths = (folder / place for name in names for place in (name, name.removeprefix("onnx/")))
    models = list(filter(Path.is_file, paths))
    if not models or not (folder / _FILES[1]).is_file():
        raise EltorError(f"{folder}: an encoder needs tokenizer.json, and model.onnx or model_quantized.onnx")
    return [models[0], folder / _FILES[1]]


def _from_hub(name: str, notify: Callable[[str], None]) -> list[Path]:
    """The outcome is remembered, so that most runs neither import the hub's client nor wait for a network."""
    last = json.loads(_DOWNLOADS.get(name) or "{}")
    files = [Path(file) for file in last.get("files", ())]
    if files and all(file.is_file() for file in files):
        return files
    from huggingface_hub import hf_hub_download

    def fetch(offline: bool) -> list[Path]:
        revision, names = (default_encoder.REVISION, _FILES) if name == DEFAULT else (None, _USUAL_FILES)
        return [Path(hf_hub_download(name, f, revision=revision, local_files_only=offline)) for f in names]

    try:
        files = fetch(offline=True)
    except (OSError, ValueError):
        files = []
        if time.time() - last.get("failed", 0) > _RETRY_SECONDS:
            notify(f"Downloading the sentence encoder {name} from huggingface.co, once. No text is sent.")
            try:
                files = fetch(offline=False)
            except Exception:  # The hub's client passes on the errors of whichever HTTP library it uses.
                _DOWNLOADS.put(name, json.dumps({"failed": time.time()}).encode())
    if files:
        _DOWNLOADS.put(name, json.dumps({"files": list(map(str, files))}).encode())
    else:
        notify(
            f"{_LEXICAL}: {name} could not be downloaded. The setting `encoder` can name a folder with it."
        )
    return files


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
