# Sourced by the other scripts. Gives them a scratch folder, uv, and what it takes to test in another environment.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v uv >/dev/null; then
    python3 -m pip install --quiet --root-user-action ignore --target "$scratch/uv" uv
    PATH=$scratch/uv/bin:$PATH
fi

test_tools=(hypothesis pillow psutil pytest pytest-lsp python-docx)

# Takes a whole pytest command. Third-party data is for the main run alone.
run_tests() {
    ELTOR_DATA=$scratch/none "$@" --quiet -p no:cacheprovider
}
