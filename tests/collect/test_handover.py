"""Manual marks follow the work when ids, owners and teams change."""

import pytest
from classroom import ADA, BEN, CY, ROSTER, folder, under

from kmeansgrader.collect import collect
from kmeansgrader.grading.stage import grade
from kmeansgrader.marking.marks import class_marks
from kmeansgrader.marking.sheet import read_sheets
from samples import hand_in, write_files

HEADINGS = "student,results,teamwork,reflection,discussion,results comment,reflection comment"


class Term:
    def __init__(self, course, home):
        self.course, self.home = course, home

    def upload(self, who, *team, **answers):
        signed = {
            f"reflection_{n}": f"Written by: {member.partition(' (')[0]}\n\nI learnt a lot."
            for n, member in enumerate(team, 1)
        }
        answers = {"team": "\n".join(team), "results_summary": f"By {who}."} | signed | answers
        write_files(self.home / "download", under(folder(who), hand_in(self.course, **answers)))

    def grade(self, *overrides, roster=ROSTER):
        write_files(self.course.root, {"overrides.txt": "\n".join(overrides).encode()})
        write_files(self.home, {"roster.csv": roster.encode()})
        given = self.home / "roster.csv" if roster else None
        collect(self.course, self.home / "download", given)
        return list(grade(self.course, unconfined=True))

    def mark(self, *rows):
        write_files(self.home, {"marks.csv": "\n".join([HEADINGS, *rows]).encode()})
        assert "Not entered:" not in read_sheets(self.course, [self.home / "marks.csv"])

    def of(self, student):
        return class_marks(self.course).students[student]

    def points(self, student):
        marks = self.of(student).marks
        return [marks[item].points for item in HEADINGS.split(",")[1:5]]


@pytest.fixture
def term(course, tmp_path):
    return Term(course, tmp_path)


def test_a_roster_given_after_marking_keeps_every_mark(term):
    term.upload("Ada Example", ADA, BEN)
    term.grade(roster="")
    term.mark("Ada Example,3,4,2,1,Clear.,For Ada.", "Ben Sample,,,4,2,,For Ben.")
    with term.course.gradebook() as book:
        book.find_submission_notebook("report", "kmeans", "Ben Sample").flagged = True
        book.db.commit()
    assert "Ada Example → ada, Ben Sample → ben" in term.grade()[0]
    assert (term.points("ada"), term.points("ben")) == ([3, 4, 2, 1], [3, 4, 4, 2])
    assert term.of("ben").comments == {"results": "Clear."}
    assert term.of("ben").personal_comments == {"reflection": "For Ben."}
    assert [p.text for p in term.of("ben").problems] == ["report.ipynb is flagged in formgrader"]

    with term.course.gradebook() as book:
        book.find_submission_notebook("report", "kmeans", "ben").flagged = False
        book.db.commit()
    term.mark("Ada Example,,,2")  # a sheet from before still names her
    assert not any("followed" in notice for notice in term.grade())


def test_a_namesakes_marks_follow_the_owner_line_there_and_back(term):
    term.upload("Sam Lee")
    term.grade()
    [guest] = [key for key in class_marks(term.course).students if key.startswith("Sam Lee (")]
    term.mark(f"{guest},3,4,2,1")
    term.grade("owner Sam Lee = lee1")
    assert term.points("lee1") == [3, 4, 2, 1] and not term.of("lee1").problems
    term.grade("owner Sam Lee = lee2")  # both are real students, so only the work's marks go along
    assert (term.points("lee1"), term.points("lee2")) == ([None] * 4, [3, 4, None, None])


def test_a_team_keeps_its_marks_when_the_member_who_held_them_leaves(term):
    term.upload("Ben Sample", ADA, BEN)
    term.upload("Cy Model", CY)
    term.grade()
    term.mark("ada,3,4,2,1,Clear.,For Ada.", "ben,,,4,2", "cy,1,1,1,1")
    term.grade("partners ben = nobody", "partners cy = ada")
    assert term.points("ben") == [3, 4, 4, 2] and not term.of("ben").problems
    assert (term.of("ben").comments, term.of("ben").personal_comments) == (
        {"results": "Clear."},
        {},
    )
    assert term.points("cy")[0] == term.points("ada")[0] == 1


def test_a_mark_that_follows_onto_another_answer_is_reopened(term):
    term.upload("Ada Example", ADA)
    term.grade(roster="")
    term.mark("Ada Example,3,4,2,1")
    term.upload("Ada Example", ADA, results_summary="Rewritten.")
    term.grade()
    assert [p.text for p in term.of("ada").problems] == [
        "results was marked 3, before its answer or its maximum changed"
    ]


def test_a_dropped_students_own_marks_never_go_to_her_partner(term):
    term.upload("Ada Example", ADA, BEN)
    term.grade()
    term.mark("ada,3,4,2,0,Clear.,For Ada.")
    without_ada = "".join(row for row in ROSTER.splitlines(True) if "#ada" not in row)
    for _ in range(2):
        term.grade("owner Ada Example = ben", roster=without_ada)
        assert term.points("ben") == [3, 4, None, None] and not term.of("ben").personal_comments


def test_a_comment_on_a_reflection_stays_with_its_writer_when_teams_join(term):
    term.upload("Ada Example", ADA, reflection_2="Written by: Ben Sample\n\nMine.")
    term.upload("Ben Sample", BEN)
    term.grade()
    with term.course.gradebook() as book:
        book.find_comment("reflection_1", "report", "kmeans", "ben").manual_comment = "For Ben."
        book.db.commit()
    lines = ["partners ada = ben", f"count ada = {folder('Ada Example')}"]
    write_files(term.course.root, {"overrides.txt": "\n".join(lines).encode()})
    assert term.of("ada").programs is None  # until the new team is graded
    term.grade(*lines)
    assert term.of("ben").personal_comments == {"reflection": "For Ben."}
    assert not term.of("ada").personal_comments


def test_extra_credit_and_comments_do_not_follow_onto_other_work(term):
    term.upload("Ada Example", ADA, BEN)
    term.grade()
    term.mark("ada,3,4,2,1,About Ada's report.")
    with term.course.gradebook() as book:
        book.find_grade("test_kMeansCompute", "part1_kmeans", "kmeans", "ada").extra_credit = 2
        book.db.commit()
    term.upload("Ben Sample", BEN)
    term.grade("partners ben = nobody")
    assert (term.of("ben").programs, term.of("ben").comments) == (12, {})
