c = get_config()  # noqa: F821 (nbgrader provides it)
c.CourseDirectory.course_id = "regcv"
c.ExecutePreprocessor.timeout = 120  # seconds per cell
