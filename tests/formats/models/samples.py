"""Small models in each dialect, and ways to look at what they give."""

# ruff: noqa: E501

import io
import zipfile

from eltor.formats.models import build_graph, read_model

XMI = 'xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
STRING = "ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//EString"


def ecore(body, name="train"):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<ecore:EPackage {XMI} xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="{name}" nsURI="urn:{name}">
{body}
</ecore:EPackage>"""


def eclass(name, body="", more=""):
    return f'<eClassifiers xsi:type="ecore:EClass" name="{name}" {more}>{body}</eClassifiers>'


def attribute(name, more=""):
    return f'<eStructuralFeatures xsi:type="ecore:EAttribute" name="{name}" eType="{STRING}" {more}/>'


def reference(name, target, more=""):
    return f'<eStructuralFeatures xsi:type="ecore:EReference" name="{name}" eType="{target}" {more}/>'


def instance(body, more=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<train:Train {XMI} xmlns:train="urn:train" {more}>
{body}
</train:Train>"""


def uml(body, after="", namespace="http://www.eclipse.org/uml2/5.0.0/UML"):
    return f"""<xmi:XMI xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="{namespace}">
<uml:Model xmi:id="model" name="Train">
{body}
</uml:Model>
{after}
</xmi:XMI>"""


def capella(body):
    return f"""<modeller:Project {XMI} xmlns:modeller="http://www.polarsys.org/capella/core/modeller/7.0.0"
    id="project" name="Train">
{body}
</modeller:Project>"""


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


MANY = 'upperBound="-1" containment="true"'
METAMODEL = ecore(
    eclass("Named", attribute("name") + attribute("comment"))
    + eclass(
        "Train",
        reference("car", "#//Car", MANY) + reference("brakes", "#//Brake", 'containment="true"'),
        'eSuperTypes="#//Named"',
    )
    + eclass("Car", reference("door", "#//Door", MANY), 'eSuperTypes="#//Named"')
    + eclass(
        "Door", attribute("code", 'iD="true"') + reference("locks", "#//Brake"), 'eSuperTypes="#//Named"'
    )
    + eclass("Brake", attribute("force"), 'eSuperTypes="#//Named"')
)
INSTANCE = instance("""<car name="Front"><door name="Left door" code="D1" comment="Slides."/></car>
<brakes name="Service brake" force="80"/>""")

BPMN = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="all">
  <process id="boarding">
    <laneSet><lane id="driver" name="Driver"><flowNodeRef>open</flowNodeRef><flowNodeRef>wait</flowNodeRef></lane></laneSet>
    <task id="open" name="Open doors" tool:x="12">
      <documentation id="note" textFormat="text/plain">Only at a platform.</documentation>
      <extensionElements><task id="hidden" name="Simulation"/></extensionElements>
    </task>
    <exclusiveGateway id="wait"><documentation/></exclusiveGateway>
    <sequenceFlow id="flow" sourceRef="open" targetRef="tns:wait"><conditionExpression id="if">v = 0</conditionExpression></sequenceFlow>
  </process>
  <di:BPMNDiagram id="picture" name="Boarding"><di:BPMNShape id="shape" bpmnElement="open"/></di:BPMNDiagram>
</definitions>"""

PAPYRUS = uml(
    """<packagedElement xmi:type="uml:Package" xmi:id="safety" name="Safety">
  <packagedElement xmi:type="uml:Class" xmi:id="r1" name="Interlock">
    <nestedClassifier xmi:type="uml:Class" xmi:id="r2" name="Obstacle"/>
  </packagedElement>
</packagedElement>
<packagedElement xmi:type="uml:Class" xmi:id="door" name="Door">
  <ownedComment xmi:id="note"><body>Slides.</body></ownedComment>
  <ownedAttribute xmi:id="width" name="width">
    <type xmi:type="uml:PrimitiveType" href="pathmap://UML_LIBRARIES/UMLPrimitiveTypes.library.uml#Real"/>
  </ownedAttribute>
</packagedElement>
<packagedElement xmi:type="uml:Activity" xmi:id="trial" name="Trial"/>
<packagedElement xmi:type="uml:Abstraction" xmi:id="a1" client="door" supplier="r1"/>
<packagedElement xmi:type="uml:Abstraction" xmi:id="a2" client="r2" supplier="width"/>
<packagedElement xmi:type="uml:Abstraction" xmi:id="a3" client="trial" supplier="r1"/>
<packagedElement xmi:type="uml:Abstraction" xmi:id="a4" client="r2" supplier="r1"/>""",
    """<Blocks:Block xmi:id="s0" base_Class="door"/>
<Requirements:Requirement xmi:id="s1" base_NamedElement="r1" base_Class="r1" id="R-1" text="Doors stay shut."/>
<Team:Hazard xmi:id="s2" base_Class="r2" id="R-1.1"><text>Doors reopen on contact.</text></Team:Hazard>
<Requirements:Satisfy xmi:id="s3" base_DirectedRelationship="a1" base_Abstraction="a1"/>
<Allocations:Allocate xmi:id="s4" base_Abstraction="a2"/>
<Requirements:Verify xmi:id="s5" base_Abstraction="a3"/>
<Requirements:Trace xmi:id="s6" base_Abstraction="a4"/>""",
)

MAGICDRAW = uml(
    """<packagedElement xmi:type='uml:Class' xmi:id='r1' name='Interlock'/>
<packagedElement xmi:type='uml:Class' xmi:id='door' name='Door'>
  <xmi:Extension><modelExtension><ownedDiagram xmi:type='uml:Class' xmi:id='d' name='View'/></modelExtension>
  </xmi:Extension>
</packagedElement>
<packagedElement xmi:type='uml:Abstraction' xmi:id='a1'><client xmi:idref='door'/><supplier xmi:idref='r1'/>
</packagedElement>""",
    """<sysml:functionalRequirement xmi:id='s1' base_Class='r1' Id='1.2'
  Text='&lt;html>&lt;head>&lt;style>p {margin:0}&lt;/style>&lt;/head>&lt;p>Doors stay&#10; shut.&lt;/p>&lt;/html>'/>
<sysml:Satisfy xmi:id='s2' base_Abstraction='a1'/>
<MagicDraw_Profile:DiagramInfo xmi:id='s3' base_Diagram='d' Modification_date='today'/>""",
    "http://www.nomagic.com/magicdraw/UML/2.5.1",
)

ENTERPRISE_ARCHITECT = uml(
    """<packagedElement xmi:type="uml:Class" xmi:id="EAID_1" name="REQ-7 Interlock"/>
<packagedElement xmi:type="uml:Class" xmi:id="EAID_2" name="Obstacle"/>
<packagedElement xmi:type="uml:Component" xmi:id="EAID_3" name="Door"/>
<packagedElement xmi:type="uml:Realization" xmi:id="EAID_4" client="EAID_3" supplier="EAID_1"/>
<packagedElement xmi:type="uml:Dependency" xmi:id="EAID_5" client="EAID_3" supplier="EAID_2"/>""",
    """<xmi:Extension extender="Enterprise Architect"><elements>
<element xmi:idref="EAID_1"><properties sType="Requirement" documentation="Doors stay &lt;b>shut&lt;/b>."/></element>
<element xmi:idref="EAID_2"><tags><tag name="text" value="&lt;memo>#NOTES#Doors reopen."/></tags></element>
<element xmi:idref="EAID_3"><properties documentation="Slides."/><project modified="2020-01-01"/></element>
</elements><connectors><connector xmi:idref="EAID_5">
<source xmi:idref="EAID_3"><documentation value="About the end only."/></source><properties stereotype="trace"/>
</connector></connectors></xmi:Extension>
<SysML:requirement base_Class="EAID_2" id="REQ-8" text="&lt;memo>"/>""",
    "http://schema.omg.org/spec/UML/2.1",
)

XMI_1 = """<XMI xmi.version="1.1" xmlns:UML="omg.org/UML1.3">
<XMI.header><XMI.documentation><XMI.exporter>Enterprise Architect</XMI.exporter></XMI.documentation></XMI.header>
<XMI.content><UML:Model name="Train" xmi.id="M"><UML:Namespace.ownedElement>
  <UML:Class name="Door" xmi.id="C">
    <UML:ModelElement.taggedValue>
      <UML:TaggedValue tag="documentation" value="Slides."/><UML:TaggedValue tag="date_modified" value="2020"/>
    </UML:ModelElement.taggedValue>
    <UML:Classifier.feature><UML:Attribute name="next" xmi.id="A">
      <UML:StructuralFeature.type><UML:Classifier xmi.idref="C"/></UML:StructuralFeature.type>
    </UML:Attribute></UML:Classifier.feature>
  </UML:Class>
  <UML:ClassifierRole name="Doors stay shut" xmi.id="R"><UML:ModelElement.taggedValue>
    <UML:TaggedValue tag="ea_stype" value="Requirement"/><UML:TaggedValue tag="alias" value="R-1"/>
  </UML:ModelElement.taggedValue></UML:ClassifierRole>
  <UML:Dependency xmi.id="D" client="C" supplier="R"><UML:ModelElement.taggedValue>
    <UML:TaggedValue tag="ea_type" value="Realisation"/>
  </UML:ModelElement.taggedValue></UML:Dependency>
</UML:Namespace.ownedElement></UML:Model><UML:Diagram name="View" xmi.id="V"/></XMI.content></XMI>"""

CAPELLA = capella("""<ownedExtensions xsi:type="CapellaRequirements:CapellaModule" id="module" ReqIFLongName="Spec">
  <ownedRequirements xsi:type="Requirements:Folder" id="folder" ReqIFChapterName="Doors">
    <ownedRequirements xsi:type="Requirements:Requirement" id="r1" ReqIFIdentifier="_x1" ReqIFName="Interlock"
        ReqIFText="&lt;p>Doors stay shut.&lt;/p>">
      <ownedAttributes xsi:type="Requirements:StringValueAttribute" id="v" definition="#puid" value="SYS-1"/>
      <ownedRelations xsi:type="CapellaRequirements:CapellaIncomingRelation" id="in" source="#r1" target="#lock"
          relationType="#satisfies"/>
      <ownedRelations xsi:type="CapellaRequirements:CapellaIncomingRelation" id="no" source="#r1" target="#open"
          relationType="#verifies"/>
    </ownedRequirements>
  </ownedRequirements>
</ownedExtensions>
<ownedTypes xsi:type="Requirements:AttributeDefinition" id="puid" ReqIFLongName="IE PUID"/>
<ownedTypes xsi:type="Requirements:RelationType" id="satisfies" ReqIFLongName="Satisfies"/>
<ownedTypes xsi:type="Requirements:RelationType" id="verifies" ReqIFLongName="Verifies"/>
<ownedRequirements xsi:type="requirement:SystemUserRequirement" id="r2" requirementId="U-2" name="Access"
    description="Doors open."/>
<ownedFunctions xsi:type="ctx:SystemFunction" id="lock" name="Lock doors" summary="Holds."
    description="&lt;p>When&amp;nbsp;moving.&lt;/p>"/>
<ownedFunctions xsi:type="ctx:SystemFunction" id="open" name="Open doors">
  <ownedTraces xsi:type="requirement:RequirementsTrace" id="t" sourceElement="#open" targetElement="#r2"/>
</ownedFunctions>""")

EVERY_DIALECT = {
    "train.ecore": METAMODEL,
    "train.xmi": INSTANCE,
    "boarding.bpmn": BPMN,
    "papyrus.uml": PAPYRUS,
    "magicdraw.xml": MAGICDRAW,
    "ea.xmi": ENTERPRISE_ARCHITECT,
    "old.xmi": XMI_1,
    "train.capella": CAPELLA,
}


def read(files):
    return [
        read_model(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items()
    ]


def load(files, metamodel=None, kinds=None):
    """`files` is the text of one model, or texts by file name."""
    metamodels = read({"train.ecore": metamodel}) if metamodel else []
    return build_graph(read(files if isinstance(files, dict) else {"m": files}), metamodels, kinds)


def element(models, fragment, file="m"):
    return models.graph.elements[models.find(f"{file}#{fragment}")]


def fragments(models):
    return [element.id for element in models.graph.elements]


def references(models):
    elements = models.graph.elements
    return {
        (elements[one].name or elements[one].id, feature, elements[other].name or elements[other].id)
        for one, feature, other in models.graph.references
    }


def linkable(models):
    return [models.graph.elements[index].label for index in models.graph.linkable]
