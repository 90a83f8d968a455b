"""Reading a saved notebook back: its cells, functions, written answers and team."""
