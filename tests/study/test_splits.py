from hypothesis import given
from hypothesis import strategies as st

from benchmarks.paper_settings import cut_into_parts
from eltor.core.artifact import REQUIREMENT, Artifact
from eltor.core.project import Evidence
from eltor.study.tlr.evaluation.splits import section_folds, without
from tests.study.conftest import project_of

LINK = frozenset({1})


@given(st.lists(st.sampled_from("abcdef")).filter(lambda sections: len(set(sections)) > 1), st.integers(2, 5))
def test_each_section_lies_in_one_fold(sections, count):
    requirements = [
        Artifact("r.md", str(at), REQUIREMENT, headings=(name,)) for at, name in enumerate(sections)
    ]
    folds = section_folds(requirements, dict.fromkeys(range(len(sections)), LINK), count)
    assert sorted(row for fold in folds for row in fold) == list(range(len(sections)))
    assert sum(len({sections[row] for row in fold}) for fold in folds) == len(set(sections))
    assert len(folds) == min(count, len(set(sections)))


def test_without_sections_a_requirement_stays_with_its_parts():
    parents = {"A": None, "A.1": "A", "A.1.1": "A.1", "B": None}
    requirements = [Artifact("r.md", id, REQUIREMENT, parent=parent) for id, parent in parents.items()]
    assert [list(fold) for fold in section_folds(requirements, dict.fromkeys(range(4), LINK), 4)] == [
        [0, 1, 2],
        [3],
    ]


def test_every_sort_of_decision_is_hidden():
    both, one = {0: LINK, 1: LINK}, {1: LINK}
    assert without(Evidence(both, both, both, frozenset({0, 2})), {0}) == Evidence(
        one, one, one, frozenset({2})
    )


def test_a_model_is_cut_between_its_containers():
    elements = [("Part", "", -1 if at % 3 == 0 else at - at % 3) for at in range(18)]
    assert cut_into_parts(project_of([], elements).graph, 7) == [list(range(at, at + 6)) for at in (0, 6, 12)]
