"""The words that the language reserves, and the packages of its standard library."""

import re
from collections.abc import Sequence


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STRUCTURES = _words(
    """package part item port attribute enum occurrence connection interface allocation requirement concern
    constraint calc case analysis verification view viewpoint rendering metadata state action"""
)
"""The kinds that have both definitions and usages, and packages."""
CONNECTORS = _words("connect bind binding flow message succession transition allocate dependency first")
ANNOTATIONS = _words("doc comment rep locale language")
KINDS = (
    STRUCTURES | CONNECTORS | ANNOTATIONS | _words("import expose alias filter merge decide join fork use")
)
REFERRING = _words(
    "perform exhibit include satisfy verify require assume assert frame render event entry do exit variant"
)
"""Without a kind, these are followed by the name of another element."""
POSITIONAL = _words("in out inout return end subject actor stakeholder")
"""What a definition's usages redefine by its place among the members."""
PREFIXES = (
    REFERRING
    | POSITIONAL
    | _words(
        """public private protected abstract variation ref derived constant readonly individual snapshot timeslice
        then standard library not objective"""
    )
)
CONTROL = _words("accept send assign if else while loop for until terminate")
RESERVED = (
    KINDS
    | PREFIXES
    | CONTROL
    | _words(
        """about after all and as at by crosses def default defined false from hastype implies istype meta new
        nonunique null of or ordered parallel redefines references specializes subsets to true via when xor"""
    )
)

_LIBRARY_PACKAGES = _words(
    """Base Links Objects Occurrences Performances Transfers Clocks Observation Triggers SpatialFrames Metaobjects KerML
    ControlPerformances TransitionPerformances StatePerformances FeatureReferencingPerformances ScalarValues
    VectorValues Collections BaseFunctions DataFunctions ScalarFunctions BooleanFunctions StringFunctions
    NumericalFunctions ComplexFunctions RealFunctions RationalFunctions IntegerFunctions NaturalFunctions TrigFunctions
    SequenceFunctions CollectionFunctions VectorFunctions ControlFunctions OccurrenceFunctions Actions Allocations
    AnalysisCases Attributes Calculations Cases Connections Constraints Flows FlowConnections Interfaces Items Metadata
    Parts Ports Requirements StandardViewDefinitions States SysML UseCases VerificationCases Views AnalysisTooling
    SampledFunctions StateSpaceRepresentation TradeStudies CausationConnections CauseAndEffect ShapeItems SpatialItems
    ImageMetadata ModelingMetadata ParametersOfInterestMetadata RiskMetadata DerivationConnections
    RequirementDerivation ISQ ISQAcoustics ISQAtomicNuclear ISQBase ISQCharacteristicNumbers ISQChemistryMolecular
    ISQCondensedMatter ISQElectromagnetism ISQInformation ISQLight ISQMechanics ISQSpaceTime ISQThermodynamics
    MeasurementRefCalculations MeasurementReferences Quantities QuantityCalculations SI SIPrefixes TensorCalculations
    Time USCustomaryUnits VectorCalculations"""
)
IMPLICIT_MEMBERS = _words(
    """self that start done startShot endShot result subj obj shape sourceEvent targetEvent accepter effect payload
    receiver verdict subparts subitems subactions"""
)
"""What elements inherit from the library without saying so."""
_COMMON_TYPES = _words("Anything Boolean Complex Integer Natural Number Positive Rational Real String")
_LIBRARY_CHECK = re.compile(r"\w*(?:[rR]equirement|[cC]oncern|[vV]iewpoint|Constraint)Checks?")


def is_library_name(segments: Sequence[str]) -> bool:
    """For a name that means nothing in the workspace."""
    first = segments[0]
    if first == "Requirements" and len(segments) > 1:
        # Many call a package of their own so, and its loss must not pass.
        first = segments[1]
    elif first in _LIBRARY_PACKAGES:
        return True
    return first in IMPLICIT_MEMBERS or first in _COMMON_TYPES or _LIBRARY_CHECK.fullmatch(first) is not None
