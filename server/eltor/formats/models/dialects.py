"""What sets one modelling language or tool apart. The reader is the same for all."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _order(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _tags(**tags_by_kind: str) -> dict[str, str]:
    return {tag: kind for kind, tags in tags_by_kind.items() for tag in tags.split()}


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    namespace: str = ""
    """A pattern for the namespace of the root's type."""
    id_feature: str = "xmi:id"
    name_features: tuple[str, ...] = ("name",)
    """The best first."""
    documentation_features: tuple[str, ...] = ()
    text_tags: frozenset[str] = frozenset()
    """Children that are values of their parent even when they are empty or have attributes."""
    references: str = ""
    """A pattern for the features that are references for certain."""
    has_other_references: bool = True
    """Whether to tell further references by their values."""
    kinds: Mapping[str, str] = field(default_factory=dict)
    """The types that files leave out, by tag."""
    single: frozenset[str] = frozenset()
    """The containments that hold one element, which paths write without an index."""
    skipped: frozenset[str] = frozenset()
    """Tags of layout and tool extensions, left out with all that they hold."""
    linkable: frozenset[str] = frozenset()
    """The default kinds."""
    links_unnamed: bool = False
    auxiliary: frozenset[str] = frozenset()
    """Kinds whose contents are not linkable by default."""


GENERIC = Dialect(
    "XMI",
    name_features=_order("name Name entityName shortName label title"),
    documentation_features=_order("summary description documentation comment comments doc Description"),
)

ECORE = Dialect(
    "Ecore",
    namespace=r"eclipse\.org/emf/2002/Ecore$",
    references="eType|eSuperTypes|eOpposite|eKeys|eExceptions|eClassifier|eTypeParameter|references",
    has_other_references=False,
    kinds=_tags(
        EPackage="eSubpackages",
        EOperation="eOperations",
        EParameter="eParameters",
        EEnumLiteral="eLiterals",
        EAnnotation="eAnnotations",
        EStringToStringMapEntry="details",
        ETypeParameter="eTypeParameters",
        EGenericType="eGenericType eGenericSuperTypes eGenericExceptions eTypeArguments eBounds "
        "eUpperBound eLowerBound",
    ),
    single=_words("eGenericType eUpperBound eLowerBound"),
    linkable=_words("EClass EAttribute EReference EOperation EEnum EEnumLiteral"),
    auxiliary=_words("EAnnotation"),
)

UML = Dialect(
    "UML",
    namespace=r"eclipse\.org/uml2/[\d.]+/UML$|(omg\.org/spec|magicdraw)/UML/[\d.]+(/(?i:uml\.xm[il]))?/?$",
    documentation_features=("documentation",),
    text_tags=_words("name body language"),
    references=r"type|client|supplier|general|annotatedElement|base_\w+",
    kinds=_tags(
        Comment="ownedComment",
        Property="ownedAttribute ownedEnd qualifier",
        Operation="ownedOperation",
        Parameter="ownedParameter",
        Reception="ownedReception",
        EnumerationLiteral="ownedLiteral",
        Generalization="generalization",
        InterfaceRealization="interfaceRealization",
        Constraint="ownedRule",
        Connector="ownedConnector",
        ConnectorEnd="end",
        Region="region",
        Transition="transition",
        Trigger="trigger",
        Pseudostate="connectionPoint",
        Lifeline="lifeline",
        Message="message",
        UseCase="ownedUseCase",
        Include="include",
        Extend="extend",
        Slot="slot",
        PackageImport="packageImport",
        ElementImport="elementImport",
        ProfileApplication="profileApplication",
        EAnnotation="eAnnotations",
    ),
    linkable=_words(
        "Class AssociationClass Component Interface Actor UseCase Node Device ExecutionEnvironment Artifact "
        "Signal DataType Enumeration EnumerationLiteral Property Port Operation Reception Connector "
        "Constraint Activity Interaction StateMachine ProtocolStateMachine State Transition OpaqueBehavior "
        "FunctionBehavior Action OpaqueAction CallBehaviorAction CallOperationAction SendSignalAction "
        "AcceptEventAction AcceptCallAction BroadcastSignalAction SendObjectAction CreateObjectAction "
        "DestroyObjectAction AddStructuralFeatureValueAction StructuredActivityNode LoopNode ConditionalNode "
        "ExpansionRegion DecisionNode ControlFlow ObjectFlow ProtocolTransition InformationItem "
        "InformationFlow InstanceSpecification Collaboration Message CombinedFragment InteractionUse "
        "StateInvariant TimeConstraint DurationConstraint"
    ),
    auxiliary=_words("EAnnotation Profile Stereotype Extension Association"),
    skipped=_words("Diagram ownedDiagram appliedStereotypeInstance"),
)

BPMN = Dialect(
    "BPMN",
    namespace=r"omg\.org/spec/BPMN/\d+/MODEL(-XMI)?$",
    id_feature="id",
    documentation_features=("documentation",),
    text_tags=_words("documentation text script"),
    references=r"\w+Refs?|incoming|outgoing|default|calledElement",
    links_unnamed=True,
    skipped=_words("BPMNDiagram diagrams extensionElements"),
    linkable=_words(
        "task userTask manualTask serviceTask sendTask receiveTask scriptTask businessRuleTask subProcess "
        "adHocSubProcess transaction callActivity choreographyTask startEvent endEvent "
        "intermediateCatchEvent intermediateThrowEvent boundaryEvent exclusiveGateway parallelGateway "
        "inclusiveGateway eventBasedGateway complexGateway"
    ),
)

CAPELLA = Dialect(
    "Capella",
    namespace=r"polarsys\.org/(capella/|kitalpha/requirements)",
    id_feature="id",
    name_features=("name", "ReqIFLongName", "ReqIFName", "ReqIFChapterName"),
    documentation_features=("summary", "description", "ReqIFDescription"),
    text_tags=_words("bodies languages"),
    linkable=_words(
        "Entity Role OperationalActivity OperationalCapability OperationalProcess CommunicationMean Mission "
        "Capability CapabilityRealization SystemFunction LogicalFunction PhysicalFunction FunctionalChain "
        "FunctionalExchange System Actor SystemComponent LogicalComponent LogicalActor PhysicalComponent "
        "PhysicalActor ConfigurationItem ComponentExchange PhysicalLink PhysicalPath Interface ExchangeItem "
        "Class Union Collection Property Service Enumeration EnumerationLiteral PhysicalQuantity ComponentPort "
        "PhysicalPort StateMachine State Mode StateTransition Scenario CombinedFragment Constraint"
    ),
)

PALLADIO = Dialect(
    "Palladio",
    namespace=r"(palladiosimulator\.org|sdq\.ipd\.uka\.de)/PalladioComponentModel/",
    id_feature="id",
    name_features=("entityName", "parameterName", "name"),
    documentation_features=("repositoryDescription",),
    kinds=_tags(
        OperationSignature="signatures__OperationInterface",
        InfrastructureSignature="infrastructureSignatures__InfrastructureInterface",
        EventType="eventTypes__EventGroup",
        Parameter="parameters__OperationSignature",
        AssemblyContext="assemblyContexts__ComposedStructure",
        AllocationContext="allocationContexts_Allocation",
        ResourceContainer="resourceContainer_ResourceEnvironment",
        LinkingResource="linkingResources__ResourceEnvironment",
        UsageScenario="usageScenario_UsageModel",
    ),
    linkable=_words(
        "BasicComponent CompositeComponent SubSystem OperationInterface InfrastructureInterface EventGroup "
        "OperationSignature InfrastructureSignature EventType CompositeDataType AssemblyContext "
        "ResourceContainer LinkingResource UsageScenario"
    ),
)

LAYOUT = Dialect(
    "diagram layout or tool settings",
    namespace=r"eclipse\.org/(gmf/|sirius/|papyrus/([\d.]+/sashdi|infra/)|graphiti/|emf/2002/GenModel|ui/|oomph/)"
    r"|/UMLDI$|omg\.org/spec/(BPMN|DD)/\d+/DI",
)


DIALECTS = (ECORE, UML, BPMN, CAPELLA, PALLADIO, LAYOUT, GENERIC)
"""The last fits every namespace."""


@lru_cache
def dialect_of(namespace: str) -> Dialect:
    return next(dialect for dialect in DIALECTS if re.search(dialect.namespace, namespace))
