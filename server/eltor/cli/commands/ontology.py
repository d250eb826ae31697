import click

from eltor.cli.output import format_option, open_workspace, print_rows, tell
from eltor.core.source import EltorError


@click.command()
@click.option(
    "--write", is_flag=True, help="Write the ontology and the linguistic rules beside eltor.toml, to edit."
)
@format_option
def command(write: bool, format: str) -> None:
    """List the ontology that the published methods count with."""
    from eltor.cli.saving import save
    from eltor.study.tlr.baselines.rules import default_rules_text
    from eltor.workspace import ONTOLOGY_FILE, RULES_FILE, Published

    snapshot = open_workspace().snapshot
    if not snapshot.graph.linkable:
        raise EltorError("no linkable model elements were found; `eltor init` shows what was looked at")
    ontology = Published(snapshot).subject.encoding.ontology
    if write:
        for file, text in {ONTOLOGY_FILE: ontology.to_toml(), RULES_FILE: default_rules_text()}.items():
            if (snapshot.root / file).exists():
                tell(f"Kept {file}, which exists; remove it to start afresh.")
            else:
                save(snapshot, snapshot.root / file, text.encode())
        return
    rows = [
        *(("concept", name, ", ".join(synonyms)) for name, synonyms in ontology.concepts.items()),
        *(("relation", *ends) for ends in ontology.relations),
        *(("attribute", concept, f"{feature} = {value}") for concept, feature, value in ontology.attributes),
    ]
    print_rows(("sort", "concept", "with"), rows, format)
