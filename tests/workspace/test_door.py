import ast
from pathlib import Path

import eltor.workspace


def test_every_name_that_the_type_checker_sees_can_be_imported():
    imports = ast.walk(ast.parse(Path(eltor.workspace.__file__).read_text()))
    names = [name.name for node in imports if isinstance(node, ast.ImportFrom) for name in node.names]
    assert "Suggester" in names
    assert [name for name in names if not hasattr(eltor.workspace, name)] == []
