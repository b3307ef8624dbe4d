"""Time `make grade` on a made-up Canvas class: python -m benchmarks.grading 30 [ASSIGNMENT]

Every student hands in the model solution, on numbers of their own.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from mlrefined_regcv.grading.course import Course
from tests.coursework.own_numbers import solved_by, with_own_numbers
from tests.coursework.submissions import Canvas, login


def seconds_to_grade(site: Canvas, course: Course) -> float:
    command = [sys.executable, "-m", "mlrefined_regcv.grading", site.export, course.root]
    start = time.perf_counter()
    subprocess.run([*command, "--roster", site.roster], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(size: int, name: str = "penalties") -> None:
    with TemporaryDirectory() as folder:
        course = Course(with_own_numbers(Path(folder, "course"), name))
        students = [f"Student {number}" for number in range(size)]
        site = Canvas(Path(folder), {s: solved_by(login(s), course, name) for s in students}, name)
        first = seconds_to_grade(site, course)
        with course.gradebook() as book:  # the written answers get full marks by hand
            for submission in book.assignment_submissions(name):
                for grade in submission.notebooks[0].grades:
                    if grade.needs_manual_grade:
                        grade.manual_score, grade.needs_manual_grade = grade.max_score, False
            book.db.commit()
        again = seconds_to_grade(site, course)
        full = list(site.grades(course.root).values()).count(site.points)
    print("| Class | Cores | First run | After marking by hand | Full marks on the roster |")
    print("|---" * 5 + "|")
    print(f"| {size}, `{name}` | {os.cpu_count()} | {first:.0f} s | {again:.0f} s | {full} |")


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:])
