"""The server's input and output belong to the protocol alone."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

SERVER = """
import subprocess, sys, threading
from eltor.lsp.main import take_standard_streams

requests, replies = take_standard_streams()
reader = threading.Thread(target=lambda: replies.write(requests.readline()))
reader.start()
import numpy, scipy.linalg, sklearn.utils, tree_sitter, typst
print("a library's remark", flush=True)
subprocess.run([sys.executable, "-c", "import sys; print('the child read', repr(sys.stdin.read()))"])
replies.write(b"ready\\n")
replies.flush()
reader.join()
replies.flush()
"""


def test_libraries_and_children_start_while_the_editor_is_silent():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        subprocess.Popen([sys.executable, "-c", SERVER], **pipes) as server,
        ThreadPoolExecutor() as pool,
    ):
        try:
            assert pool.submit(server.stdout.readline).result(timeout=120) == b"ready\n"
            replies, remarks = server.communicate(b"request\n", timeout=60)
        finally:
            server.kill()
    assert replies == b"request\n"
    assert remarks.splitlines() == [b"a library's remark", b"the child read ''"]
