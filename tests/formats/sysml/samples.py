"""A small model in two files, and ways to look at what is read of it."""

from eltor.formats.sysml import join_sysml, read_sysml

NEEDS = """\
package Needs {
    private import ISQ::*;
    requirement def MassLimit {
        doc /* The mass shall stay
             * below the limit. */
        attribute limit : MassValue;
        require constraint { mass <= limit }
    }
    requirement <'R-1'> doorMass : MassLimit {
        attribute :>> limit = 40 [kg];
        requirement <'R-1.1'> leafMass {
            doc /* A leaf shall weigh at most 15 kg. */
        }
    }
    requirement <'R-2'> 'opens fast' {
        doc /* The door shall open within 3 s. */
        attribute owner = "Ann";
    }
}
"""

DESIGN = """\
package Design {
    private import Needs::*;
    port def Power;
    part def Motor {
        doc /* Moves a leaf. */
        port supply : ~Power;
        attribute torque = 12.5;
    }
    part def Door {
        part motor : Motor;
        part leaves[2] {
            attribute heavy = parts->select { in p; p.mass > 15 };
        }
    }
    part train {
        part door : Door;
        port battery : Power;
        connect battery to door.motor.supply;
    }
    action def Open {
        in speed;
        in side;
        action unlock;
        then action slide;
    }
    state def Modes {
        state shut;
        accept Button then opened;
        state opened;
        transition first opened accept Timeout if speed > 0 then shut;
    }
    satisfy doorMass by train.door;
    verification def Timing {
        objective {
            verify 'opens fast';
        }
    }
}
"""


def join(*texts, **files):
    named = {f"{index}.sysml": text for index, text in enumerate(texts)} | files
    return join_sysml([read_sysml(file, text.encode()) for file, text in named.items()])


def fingerprints(*texts):
    model = join(*texts)
    found = {one.id: (one.kind, one.name, model.parts(at)) for at, one in enumerate(model.graph.elements)}
    found |= {one.id: (one.text, one.name, one.parts) for one in model.requirements}
    return {id: (a, b, {part.name: part.digest for part in parts}) for id, (a, b, parts) in found.items()}
