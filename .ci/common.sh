# Sourced by the steps that make an environment of their own. Gives them a scratch folder, uv and the test tools' names.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
test_tools=(hypothesis pillow psutil pytest pytest-lsp python-docx)

if ! command -v uv >/dev/null; then
    python3 -m pip install --quiet --root-user-action ignore --target "$scratch/uv" uv
    PATH=$scratch/uv/bin:$PATH
fi
# The third-party data is for the main run of the tests.
export ELTOR_DATA=$scratch/none
