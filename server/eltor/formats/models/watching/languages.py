"""What each language means by order, by an omitted value and by a reference. docs/model-formats.md lists it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from eltor.formats.models import dialects

_NOTHING = "(?!)"
_SAVE_TIME = re.compile(
    r"(?i)(last_?)?((date_?)?(modified|saved|changed|created|generated|exported)|modification|creation)"
    r"_?(date|time|on|at)?|timestamp"
)


def _defaults(false: str = "", true: str = "", **others: str) -> dict[str, str]:
    return dict.fromkeys(false.split(), "false") | dict.fromkeys(true.split(), "true") | others


@dataclass(frozen=True, eq=False)
class LanguageRules:
    """The patterns match `Kind.feature` at its end."""

    ordered: str = _NOTHING
    """Contents and references whose order has a meaning."""
    definitions: str = _NOTHING
    """References to something that is part of the element, though it is kept elsewhere."""
    types: str = _NOTHING
    """References to the element's type, or to the behaviour that it calls."""
    supertypes: str = _NOTHING
    ends: str = _NOTHING
    """References by which a relationship, such as a flow, says something about its target."""
    one_way: str = _NOTHING
    """Those of `ends` that say nothing about their target, as a dependency says nothing about its supplier."""
    members: str = _NOTHING
    """References by which a group, such as a lane, lists its members."""
    derived: str = _NOTHING
    """References that only repeat, backwards, what another element says."""
    bookkeeping: str = _NOTHING
    defaults: Mapping[str, str] = field(default_factory=dict)
    """By feature, or by `Kind_feature`."""


class Rule(NamedTuple):
    """What a language says about one feature of one kind."""

    is_ordered: bool
    is_definition: bool
    is_type: bool
    is_supertype: bool
    is_end: bool
    is_one_way: bool
    lists_members: bool
    is_derived: bool
    is_bookkeeping: bool
    may_be_save_time: bool
    default: str | None


@lru_cache(maxsize=1 << 14)
def rule_for(language: LanguageRules, kind: str, feature: str) -> Rule:
    def matches(pattern: str) -> bool:
        return re.search(f"(?:{pattern})$", f"{kind}.{feature}") is not None

    return Rule(
        matches(language.ordered),
        matches(language.definitions),
        matches(language.types),
        matches(language.supertypes),
        matches(language.ends),
        matches(language.one_way),
        matches(language.members),
        matches(language.derived),
        matches(language.bookkeeping),
        _SAVE_TIME.fullmatch(feature) is not None,
        language.defaults.get(f"{kind}_{feature}") or language.defaults.get(feature),
    )


_GENERIC = LanguageRules(
    ordered=".",
    definitions=r"\.(trigger|event|guard|condition|effect|action)s?",
    types=r"\.(\w*[tT]ype|definition|unit|instanceOf)",
    supertypes=r"(?i:\.(extends|inherits\w*|super(type|class)?e?s?|base(type|class)))",
    ends=r"\.(source|target|src|dst|from|to|destination)(Ref|State)?"
    r"|(?i:transition|connection|connector|flow|edge|allocation|binding|mapping)s?\.\w+",
)

_ECORE = LanguageRules(
    ordered=r"\.(eParameters|eTypeParameters|eTypeArguments|eLiterals|eKeys)",
    types=r"\.(eType|eClassifier)",
    supertypes=r"\.eSuperTypes",
    defaults=_defaults(
        false="abstract interface volatile transient unsettable derived iD containment",
        true="ordered unique changeable resolveProxies serializable",
        lowerBound="0",
        upperBound="1",
        EEnumLiteral_value="0",
    ),
)

_UML = LanguageRules(
    ordered=r"\.(ownedParameter|parameter|fragment|operand|end|ownedLiteral|argument|result|executableNode"
    r"|qualifier|propertyPath|subExpression|loopVariable\w*|bodyOutput|replyValue)"
    r"|^(Signal|DataType)\.ownedAttribute|^Slot\.value",
    definitions=r"\.(event|trigger|guard|effect|method|sendEvent|receiveEvent|min|max)",
    types=r"\.(type|classifier|submachine|signature)|Action\.(behavior|operation|signal)",
    supertypes=r"\.(general|contract|redefined[A-Z]\w*)",
    ends=r"(Transition|Flow)\.(source|target|informationSource|informationTarget)|\.(client|supplier)"
    r"|^ConnectorEnd\.(role|partWithPort)|^ownedEnd\.type|\.(memberEnd|constrainedElement|extendedCase)",
    one_way=r"\.supplier",
    members=r"^ActivityPartition\.(node|edge)|^InterruptibleActivityRegion\.node",
    derived=r"\.(incoming|outgoing|association|owningAssociation|coveredBy|clientDependency|supplierDependency|satisfiedBy|refinedBy"
    r"|verifiedBy|tracedTo|derivedFrom|allocatedFrom|allocatedTo)",
    bookkeeping=r"\.(__EAStereoName|customNumberingData)",
    defaults=_defaults(
        false="isAbstract isActive isAssured isBehavior isConjugated isControl isControlType isCovering "
        "isDerived isDerivedUnion isDeterminate isDimension isDirect isDisjoint isEncapsulated isException "
        "isExternal isFinalSpecialization isID isLeaf isLocallyReentrant isMulticast isMultireceive isOrdered "
        "isQuery isReadOnly isRelative isReplaceAll isSingleExecution isStatic isStream isStrict "
        "isTestedFirst isUnmarshall mustIsolate",
        true="isIndirectlyInstantiated isReentrant isService isSubstitutable isSynchronous isUnique",
        visibility="public",
        aggregation="none",
        concurrency="sequential",
        ordering="FIFO",
        messageSort="synchCall",
        interactionOperator="seq",
        Parameter_direction="in",
        FlowPort_direction="inout",
        FlowProperty_direction="inout",
        Pseudostate_kind="initial",
        Transition_kind="external",
        LiteralBoolean_value="false",
        LiteralInteger_value="0",
        LiteralUnlimitedNatural_value="0",
    ),
)

_BPMN = LanguageRules(
    definitions=r"\.(eventDefinition|message|signal|error|escalation|operation|resource|itemSubject)Refs?",
    types=r"\.calledElement",
    ends=r"\.(sourceRef|targetRef|attachedToRef)",
    members=r"\.(flowNodeRefs?|processRef)",
    derived=r"\.(incoming|outgoing)",
    bookkeeping=r"^[dD]efinitions\.(exporter|exporterVersion|executionPlatformVersion)"
    r"|\.(textFormat|(background|border)-color|stroke|fill)",
    defaults=_defaults(
        false="isForCompensation parallelMultiple instantiate triggeredByEvent isSequential testBefore "
        "isCollection isClosed isReference",
        true="cancelActivity isInterrupting cancelRemainingInstances",
        startQuantity="1",
        completionQuantity="1",
        gatewayDirection="Unspecified",
        eventGatewayType="Exclusive",
        processType="None",
        associationDirection="None",
        behavior="All",
        itemKind="Information",
        userTask_implementation="##unspecified",
        businessRuleTask_implementation="##unspecified",
        implementation="##WebService",
        expressionLanguage="http://www.w3.org/1999/XPath",
        typeLanguage="http://www.w3.org/2001/XMLSchema",
    ),
)

_CAPELLA = LanguageRules(
    ordered=r"\.(ownedInteractionFragments|ownedParameters|ownedElements|ownedLiterals|referencedOperands"
    r"|(source|target)ReferenceHierarchy)",
    definitions=r"\.(guard|condition|expression|event|sendingEnd|receivingEnd|referencedOperands"
    r"|appliedPropertyValues|appliedPropertyValueGroups|exchangeContext|preCondition|postCondition)"
    r"|Transition\.triggers",
    types=r"\.(abstractType|type|unit|exchangedItems|convoyedInformations)",
    supertypes=r"\.super",
    ends=r"(Exchange|Transition|CommunicationMean|SequenceLink)\.(source|target)"
    r"|Allocation\.(source|target)Element|DeploymentLink\.(deployedElement|location)"
    r"|\.(linkEnds|constrainedElements)",
    bookkeeping=r"\.(sid|review|status|visibleInDoc|visibleInLM)",
    defaults=_defaults(
        false="abstract actor human isAbstract isStatic isPrimitive isDerived isReadOnly isPartOfKey ordered "
        "unique composite oriented merged final",
        true="discrete structural",
        **dict.fromkeys(("kind", "nature", "orientation", "visibility", "aggregationKind"), "UNSET"),
        exchangeMechanism="UNSET",
        FunctionalChain_kind="SIMPLE",
        ComponentPort_kind="STANDARD",
        StateTransition_kind="internal",
        **{f"{level}Function_kind": "FUNCTION" for level in ("System", "Logical", "Physical")},
        IntegerPropertyValue_value="0",
        BooleanPropertyValue_value="false",
    ),
)

_PALLADIO = LanguageRules(
    ordered=r"\.(parameters__\w+|innerDeclaration_CompositeDataType)",
    types=r"\.((?i:(data|return|inner)type)_+\w+|encapsulatedComponent__\w+|(provided|required)Interface__\w+)",
    supertypes=r"\.parent(Interfaces|Type|CompleteComponentTypes)_+\w+",
    ends=r"(Connector|AllocationContext)\.\w+",
    defaults=_defaults(componentType="BUSINESS_COMPONENT", modifier__Parameter="none"),
)

LANGUAGES = {
    dialects.GENERIC: _GENERIC,
    dialects.ECORE: _ECORE,
    dialects.UML: _UML,
    dialects.BPMN: _BPMN,
    dialects.CAPELLA: _CAPELLA,
    dialects.PALLADIO: _PALLADIO,
}
