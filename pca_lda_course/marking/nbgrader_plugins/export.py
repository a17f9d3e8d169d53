"""Export grades without reporting ungraded work as a score of 0."""

import csv
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

SCORE_COLUMNS = slice(-4, -1)  # From the end, since nbgrader does not quote a comma in a name.


class GradedOnlyCsvExport(CsvExportPlugin):
    """Leaves the scores empty, and logs a warning, where a submission was not autograded."""

    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        ungraded_submissions = self._find_ungraded_submissions()
        path = Path(self.to or "grades.csv")
        with path.open(newline="") as file:
            header, *rows = csv.reader(file)
        student_index = header.index("student_id")
        for row in rows:
            if (row[0], row[student_index]) in ungraded_submissions and float(
                row[SCORE_COLUMNS][0]
            ) == 0:
                row[SCORE_COLUMNS] = ["", "", ""]
        with path.open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([header, *rows])
        for assignment, student in sorted(ungraded_submissions):
            self.log.warning(
                "Student '%s' handed in '%s', which is not autograded.", student, assignment
            )

    def _find_ungraded_submissions(self) -> set[tuple[str, str]]:
        """Return the (assignment, student) of each directory that is submitted but not graded."""
        course = self.parent.coursedir
        submitted_pairs, autograded_pairs = (
            {
                (path.name, path.parent.name)
                for path in Path(course.root, directory).glob("[!.]*/[!.]*/")
            }
            for directory in (course.submitted_directory, course.autograded_directory)
        )
        return submitted_pairs - autograded_pairs
