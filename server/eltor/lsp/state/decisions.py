"""What a quick-fix or a button decides, and how it reaches the link file."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from eltor.core.record import Origin, Record
from eltor.core.source import EltorError
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import Target, target_of


@dataclass(frozen=True)
class DecisionRequest:
    """Lower ends go by their names and links by their keys. It is stored whole or not at all."""

    target: Target
    """Names nothing where there is no upper end."""
    accept: list[str] = field(default_factory=list)
    reject: list[str] = field(default_factory=list)
    remove: list[str] = field(default_factory=list)
    confirm: list[str] = field(default_factory=list)
    approve: list[str] = field(default_factory=list)
    adopt: list[str] = field(default_factory=list)
    repair: dict[str, str] = field(default_factory=dict)
    """Each broken link moves to the target and to this lower end."""
    exempt: bool = False
    justify: list[str] = field(default_factory=list)
    """These need nothing above them."""
    dismiss: list[str] = field(default_factory=list)
    """The code, the file and the subject of one finding. It goes with nothing else."""
    origin: Origin = Origin.HAND
    why: str = ""

    def store(self, folder: Folder, layout: Layout) -> Sequence[Record]:
        from eltor.workspace import Step, Verb, store_steps

        if self.dismiss:
            found = layout.problems_in.get(self.dismiss[1], ())
            if not (problems := [p for p in found if [p.code, p.file, p.subject] == self.dismiss]):
                raise EltorError("the finding changed after this was offered; look again")
            return folder.workspace.dismiss(problems[:1], self.why)
        name = self.target.requirement
        if self.target != target_of(folder, layout, layout.ref_of(name) if name else None):
            raise EltorError(f"{name or 'the link'} or a model changed after this was offered; look again")
        on_links = {
            Verb.UNLINK: self.remove,
            Verb.CONFIRM: self.confirm,
            Verb.APPROVE: self.approve,
            Verb.ADOPT: self.adopt,
        }
        steps = [
            *(Step(verb, link=key) for verb, keys in on_links.items() for key in keys),
            *(Step(Verb.LINK, name, lower) for lower in self.accept),
            *(Step(Verb.REJECT, name, lower) for lower in self.reject),
            *(Step(Verb.REPAIR, name, lower, key) for key, lower in self.repair.items()),
            *(Step(Verb.JUSTIFY, lower=lower) for lower in self.justify),
            *[Step(Verb.EXEMPT, name)] * self.exempt,
        ]
        return store_steps(folder.workspace, [step._replace(origin=self.origin) for step in steps], self.why)
