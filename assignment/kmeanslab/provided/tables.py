from .outputs import show_markdown  # noqa: F401
