"""Handing in: the fresh run, the checklist, the PDFs and the zip."""
