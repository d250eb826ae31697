import re
from collections import Counter
from pathlib import Path

import eltor


def test_no_class_name_is_defined_twice():
    texts = [path.read_text("utf-8") for path in Path(eltor.__file__).parent.rglob("*.py")]
    uses = Counter(name for text in texts for name in re.findall(r"^class (\w+)", text, re.MULTILINE))
    assert len(uses) > 100
    assert [name for name, times in uses.items() if times > 1] == []
