"""Timings, beside scikit-learn's and against the course's goals. See docs/performance.md."""
