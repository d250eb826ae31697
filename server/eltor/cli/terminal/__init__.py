"""The full-screen review. It draws what `eltor.workspace.ReviewLoop` shows, and sends it the keys."""
