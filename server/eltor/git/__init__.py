"""Git, which is only ever read, and only through `run.run_git`."""
