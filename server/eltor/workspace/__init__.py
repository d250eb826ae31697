"""The one door of the front ends. They import these names, and no module behind them."""

# ruff: noqa: F401
# mypy: implicit-reexport

from importlib import import_module
from typing import TYPE_CHECKING

from eltor.formats.results import Outcome
from eltor.git.repository import head_commit, repository_of
from eltor.links.chain.coverage import Coverage
from eltor.links.chain.verification import TestResult
from eltor.links.transaction import Transaction
from eltor.workspace.checking import coverage, findings, problem_at, troubled_links, unadopted
from eltor.workspace.deciding.merging import merge_versions, merges_by_union, set_up_merging, settle_conflict
from eltor.workspace.gaps import chain_findings, what_is_needed
from eltor.workspace.loading.notes import empty_files, passed_over_code, uncounted_links, unknown_kinds
from eltor.workspace.loading.paths import relative_name
from eltor.workspace.loading.settings import SETTINGS_FILE
from eltor.workspace.loading.snapshot import Snapshot, element_numbers
from eltor.workspace.workspace import Move, Workspace

if TYPE_CHECKING:
    from eltor.workspace.commits.hook import (
        annotate_message,
        belongs_to,
        comment_mark,
        install_hook,
        written_part,
    )
    from eltor.workspace.commits.linkformer import FineTuned, fine_tune
    from eltor.workspace.commits.links import commit_links, decide_on_commits
    from eltor.workspace.commits.suggester import MIN_LINKS, CommitSuggester, Hint
    from eltor.workspace.commits.tracker import NO_ISSUES, Tracker, export_files, issue_id
    from eltor.workspace.commits.trail import Trail, read_trail, trail_inputs
    from eltor.workspace.deciding.dismissing import named_findings
    from eltor.workspace.deciding.importing import import_links
    from eltor.workspace.deciding.repairing import plan_repairs
    from eltor.workspace.history import (
        ChangeKind,
        Impact,
        LinkChange,
        Provenance,
        Revision,
        altered_records,
        impacts,
        link_changes,
        open_revision,
        provenance_of,
    )
    from eltor.workspace.loading.reqif_files import ReqifTree, object_identifier, reqif_documents
    from eltor.workspace.notices import is_new_notice
    from eltor.workspace.reviewing.advisor import Advisor
    from eltor.workspace.reviewing.browsing import matching
    from eltor.workspace.reviewing.card import lost_repairs, lost_successors, lower_moves, may_approve
    from eltor.workspace.reviewing.loop import ReviewLoop
    from eltor.workspace.reviewing.naming import (
        further_parts,
        label_of,
        link_label,
        link_note,
        nearest_owners,
        owners_of,
        results_note,
        titled_text,
    )
    from eltor.workspace.reviewing.obstacles import obstacles
    from eltor.workspace.reviewing.queue import DUE, Scope, find_sections, lost_links, state_of
    from eltor.workspace.reviewing.review import Review
    from eltor.workspace.reviewing.screen import (
        DECIDING_KEYS,
        INPUT_KEYS,
        ComparedPart,
        Key,
        Marked,
        Mode,
        Row,
        Screen,
        Subject,
    )
    from eltor.workspace.reviewing.steps import History, Step, Verb, store_steps
    from eltor.workspace.starting.proposing import propose_levels
    from eltor.workspace.starting.template import levels_text, settings_text
    from eltor.workspace.suggesting.evaluating import Evaluation, own_folds
    from eltor.workspace.suggesting.published import ONTOLOGY_FILE, RULES_FILE, Published
    from eltor.workspace.suggesting.suggester import Suggester
    from eltor.workspace.suggesting.traces import read_gold
    from eltor.workspace.verdict import check_folder, verdict_of

_LAZY = {
    "commits.hook": "annotate_message belongs_to comment_mark install_hook written_part",
    "commits.linkformer": "FineTuned fine_tune",
    "commits.links": "commit_links decide_on_commits",
    "commits.suggester": "MIN_LINKS CommitSuggester Hint",
    "commits.tracker": "NO_ISSUES Tracker export_files issue_id",
    "commits.trail": "Trail read_trail trail_inputs",
    "deciding.dismissing": "named_findings",
    "deciding.importing": "import_links",
    "deciding.repairing": "plan_repairs",
    "history": "ChangeKind Impact LinkChange Provenance Revision altered_records impacts link_changes open_revision "
    "provenance_of",
    "loading.reqif_files": "ReqifTree object_identifier reqif_documents",
    "starting.proposing": "propose_levels",
    "starting.template": "levels_text settings_text",
    "verdict": "check_folder verdict_of",
    "notices": "is_new_notice",
    "reviewing.advisor": "Advisor",
    "reviewing.browsing": "matching",
    "reviewing.card": "lost_repairs lost_successors lower_moves may_approve",
    "reviewing.loop": "ReviewLoop",
    "reviewing.naming": "further_parts label_of link_label link_note nearest_owners owners_of "
    "results_note titled_text",
    "reviewing.obstacles": "obstacles",
    "reviewing.queue": "DUE Scope find_sections lost_links state_of",
    "reviewing.review": "Review",
    "reviewing.screen": "DECIDING_KEYS INPUT_KEYS ComparedPart Key Marked Mode Row Screen Subject",
    "reviewing.steps": "History Step Verb store_steps",
    "suggesting.evaluating": "Evaluation own_folds",
    "suggesting.published": "ONTOLOGY_FILE RULES_FILE Published",
    "suggesting.suggester": "Suggester",
    "suggesting.traces": "read_gold",
}
"""By module, the names above that are imported at their first use, since most commands need none of them."""

if not TYPE_CHECKING:  # Else the type checker would accept any name.

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(f"{__name__}.{module}"), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
