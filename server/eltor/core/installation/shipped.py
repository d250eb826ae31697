"""Where the files of the repository's `models/` folder are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[2]

# A wheel carries the folder inside the package; an editable install leaves it in the checkout.
SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"
