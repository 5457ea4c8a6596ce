"""Python imports this name at start-up, which is the only way into a runner that a project's own script starts."""
import os

if "THROUGHLINE_REPORT" in os.environ:
    import throughline_unittest  # noqa: F401
