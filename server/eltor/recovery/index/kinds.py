"""What the metaclasses of the standard languages have in common, so that what is learnt on one serves the others.

Only exact names count. Any other kind has no category, and is judged by its structure and by the team's links.
"""

from eltor.core.artifact import REQUIREMENT, Artifact

_KINDS = {
    "component": "Component BasicComponent CompositeComponent",
    "class": "EClass Class",
    "attribute": "EAttribute Property",
    "reference": "EReference",
    "task": "task userTask manualTask serviceTask sendTask receiveTask scriptTask businessRuleTask "
    "subProcess callActivity",
    "event": "startEvent endEvent intermediateCatchEvent intermediateThrowEvent boundaryEvent",
    "decision": "exclusiveGateway inclusiveGateway eventBasedGateway complexGateway",
    "fork": "parallelGateway",
    "block": "Block Entity SystemComponent LogicalComponent PhysicalComponent",
    "detail": "Port EEnumLiteral EnumerationLiteral ComponentPort PhysicalPort FunctionInputPort FunctionOutputPort",
    "behaviour": "UseCase Activity Interaction StateMachine Capability OperationalCapability CapabilityRealization "
    "Scenario FunctionalChain SystemFunction LogicalFunction PhysicalFunction OperationalActivity",
    "requirement": REQUIREMENT,
    "file": "file",
}
_CATEGORY_OF = {kind: category for category, kinds in _KINDS.items() for kind in kinds.split()}

CATEGORIES = tuple(_KINDS)
DESCRIBED = CATEGORIES[:8]
"""The categories of models that a text describes word for word, which enough workspaces teach for a network."""


def category_of(element: Artifact, container: Artifact | None) -> str:
    """Empty for none."""
    if element.kind == "Property" and not (container and category_of(container, None) == "class"):
        return "detail"
    # A profile gives a class or a component another meaning, as SysML's Block does.
    if element.kind in ("Class", "Component") and (applied := stereotype(element)):
        return "block" if "block" in applied.lower().split() else ""
    return _CATEGORY_OF.get(element.kind, "")


def stereotype(element: Artifact) -> str:
    return dict(element.attributes).get("stereotype", "")
