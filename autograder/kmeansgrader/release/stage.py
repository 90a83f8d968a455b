"""Making a course, and the handout that students get from it."""

import secrets
import shutil
import tempfile
from pathlib import Path
from typing import Any

from kmeanslab import checks
from kmeanslab.project import NOTEBOOKS

from .. import materials
from ..course import ASSIGNMENT, CONFIG, Course, CourseError
from ..files import digest, write_whole, zipped_folder
from ..grading.examine import Examiner
from ..grading.key import Key, points_in
from ..overrides import write_template
from ..records import read_record, write_record
from ..sandbox.launch import Launcher
from ..view.wordings import Wordings
from . import handout


def init(root: Path) -> Course:
    """Make a course in a new or empty folder."""
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise CourseError(f"{root} is not empty, and `init` never overwrites. Name a new folder.")
    source = root / "source" / ASSIGNMENT
    (source / "data").mkdir(parents=True)
    try:
        for name in NOTEBOOKS:
            shutil.copyfile(materials.MASTERS / name, source / name)
        for name in handout.FOR_STUDENTS:
            shutil.copyfile(materials.HANDOUT / name, source / name)
        for name in handout.DATA_FILES:
            shutil.copyfile(materials.DATA / name, source / "data" / name)
        config = materials.CONFIG_TEMPLATE.read_text(encoding="utf-8")
        seed = secrets.randbelow(10**9)
        write_whole(root / CONFIG, config.replace("seed = 0", f"seed = {seed}"))
        course = Course(root)
        write_template(course)
        release(course)
    except BaseException:  # the folder was empty, and half a course would block the next try
        for made in root.iterdir():
            shutil.rmtree(made) if made.is_dir() else made.unlink()
        raise
    return course


def release(course: Course) -> list[str]:
    """Rebuild the handout. Nothing changes unless every step works."""
    key = Key(course.source, course.settings.seed)
    with tempfile.TemporaryDirectory(dir=course.root, prefix=".release-") as temporary:
        draft = Path(temporary)
        course.gradebook().close()
        shutil.copyfile(course.db_path, draft / "rehearsal.db")
        handout.generate(course, draft / "new", f"sqlite:///{draft / 'rehearsal.db'}")
        built = draft / "new" / ASSIGNMENT
        _require_model_passes(course, key, confined=False)  # the instructor's own code
        handout.refuse_leaks(built, key)
        left_out = handout.add_files(course, built)
        handout.add_provided(built, key)
        archive = zipped_folder(built)
        record = _record(key, built)
        handout.generate(course, draft / "again", course.db_url)
        if course.release.exists():
            course.release.rename(draft / "old")
        course.release.parent.mkdir(exist_ok=True)
        built.rename(course.release)
    Wordings(course).save()
    write_whole(course.root / "handout.zip", archive)
    changes = _changes(_last_record(course), record)
    write_record(course.records / "release.json", record)
    if left_out:
        changes.append(f"Left out, as c.KMeans.handout_files lacks them: {', '.join(left_out)}")
    return [f"Give students {course.root / 'handout.zip'}", *changes]


def require_released(course: Course, key: Key, confined: bool) -> None:
    """Refuse masters that the gradebook does not match, or that fail their own tests."""
    released = all((course.release / name).exists() for name in NOTEBOOKS)
    if not released or points_in(course.release) != key.points:
        raise CourseError(
            f"The points or cells in {course.source} are not those last released. "
            "Run `kmeans-course release` first."
        )
    if _last_record(course).get("key") != key.fingerprint:
        _require_model_passes(course, key, confined)


def _require_model_passes(course: Course, key: Key, confined: bool) -> None:
    examiner = Examiner(key, Launcher(course.root, confined))
    for test in key.tests:
        attempt = examiner.best_attempt(test, examiner.model_code, [])
        if attempt.points < test.points or attempt.failure:
            why = attempt.failure + "".join(v.evidence() for v in attempt.verdicts.values())
            raise CourseError(
                f"The model answer earns {attempt.points:g} of {test.points:g} in cell {test.name} "
                f"of {course.source / test.notebook}. Mend the test or the answer.\n{why.strip()}"
            )


def _record(key: Key, built: Path) -> dict[str, Any]:
    rules: dict[str, Any] = {
        f"{function}: {name}": rule
        for function, table in checks.describe_rules().items()
        for name, rule in table.items()
    }
    rules |= {f"the hidden tests in {test.name}": digest([test.source]) for test in key.tests}
    public = built / "kmeanslab" / checks.PUBLIC_FILE.relative_to(materials.LAB)
    rules["the model's answers to the self-checks"] = digest([public.read_bytes()])
    return {"key": key.fingerprint, "points": key.points, "rules": rules}


def _last_record(course: Course) -> dict[str, Any]:
    return read_record(course.records / "release.json")


def _changes(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """What would make work done on the last handout grade differently now."""
    if not old:
        return []
    lines = []
    for cell in {**old["points"], **new["points"]}:
        was, now = old["points"].get(cell, 0), new["points"].get(cell, 0)
        if was != now:
            lines.append(f"Points changed: {cell} was {was:g} and is now {now:g}.")
    for rule in {**old["rules"], **new["rules"]}:
        if old["rules"].get(rule) != new["rules"].get(rule):
            lines.append(f"Rule changed: {rule}.")
    if not lines:
        return ["Work done on the last handout grades as before."]
    return [*lines, "This applies to work done on the last handout too: tell your students."]
