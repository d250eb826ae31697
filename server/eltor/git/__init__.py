"""All that eltor asks of git. Only this package calls `run.run_git`."""
