"""Word's equations on one line: `(a+b)/2`, `x²`, `√(x)`."""

from xml.etree.ElementTree import Element

from eltor.formats.extras import scripted

_DELETED = ("del", "moveFrom")
_SIGNS = {"nary": "∫", "acc": "^", "bar": "¯", "groupChr": "⏟", "rad": "√"}


def formula_text(node: Element) -> str:
    if node.tag == "t":
        return node.text or ""
    if node.tag in _DELETED or node.tag.endswith("Pr"):
        return ""
    parts = []
    for child in node:
        if text := formula_text(child):
            parts.append(scripted(text, child.tag != "sub") if child.tag in ("sup", "sub", "deg") else text)
    if node.tag == "f":
        return "/".join(part if part.isalnum() else f"({part})" for part in parts)
    if node.tag == "d":
        return (
            _sign(node, "begChr", "(") + _sign(node, "sepChr", "|").join(parts) + _sign(node, "endChr", ")")
        )
    if node.tag in _SIGNS:
        return f"{_sign(node, 'chr', _SIGNS[node.tag])}{''.join(parts[:-1])}({''.join(parts[-1:])})"
    if node.tag in ("m", "mr", "eqArr"):
        return "[" + (", " if node.tag == "mr" else "; ").join(parts) + "]"
    if node.tag in ("limLow", "limUpp"):
        return "".join(parts[:1]) + scripted("".join(parts[1:]), node.tag == "limUpp")
    return (" " if node.tag in ("func", "oMathPara") else "").join(parts)


def _sign(node: Element, name: str, default: str) -> str:
    found = node.find(f"{node.tag}Pr/{name}")
    return default if found is None else found.get("m:val", default)
