"""submit() in a real JupyterLab."""

import zipfile

from playwright.sync_api import expect

from browser import browser_page, jupyter_lab, lab_command, needs_browser, open_notebook
from kmeanslab.handin.contents import ZIP
from kmeanslab.project import PART2, REPORT

pytestmark = needs_browser


def type_into(page, old, new):
    """Replace an answer in the notebook that is in front, as a student would, without saving."""
    page.locator(".jp-MarkdownOutput:visible", has_text=old).dblclick()
    page.locator(".cm-content:visible", has_text=old).fill(new)


def run_submit(page):
    """The checklist, once it is there."""
    page.locator(".jp-CodeCell:visible .cm-content", has_text="submit()").click()
    lab_command(page, "notebook:run-cell")
    return page.locator(".jp-OutputArea:visible", has_text="Nothing is handed in yet")


def test_unsaved_edits_in_another_notebook_are_handed_in_or_warned_of(project):
    with jupyter_lab(project.folder) as lab, browser_page() as page:
        open_notebook(page, lab, PART2)
        type_into(page, "768", "Typed in Part II and not saved.")
        lab_command(page, "docmanager:open", path=REPORT)
        type_into(page, "Seeds matter", "Written by: Bo\n\nTyped in the report.")
        assert page.locator(".lm-TabBar-tab.jp-mod-dirty").count() == 2
        checklist = run_submit(page)
        expect(checklist).to_contain_text("nothing on the checklist is missing")
        assert checklist.get_by_text("Saved for you just now").count() == 2
        with zipfile.ZipFile(project.folder / ZIP) as archive:
            assert b"Typed in Part II and not saved." in archive.read(PART2)
            assert b"Typed in the report." in archive.read(REPORT)

        # Part II changes on disk, so JupyterLab asks before saving over it, and is refused.
        project.add_code(PART2, "print('from a partner')")
        page.add_locator_handler(page.get_by_role("button", name="Cancel"), lambda b: b.click())
        expect(run_submit(page)).to_contain_text("Unsaved edits are left out")
        assert "from a partner" in (project.folder / PART2).read_text(encoding="utf-8")
