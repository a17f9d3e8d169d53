import importlib.util
import os

import pytest


@pytest.fixture(scope="session")
def import_site_module():
    """`import_site_module("links")` imports a module that needs the `site` extra."""
    if not importlib.util.find_spec("myst_nb"):
        fail_or_skip = pytest.fail if os.environ.get("COURSE_SITE") else pytest.skip
        fail_or_skip('needs the site\'s packages: pip install -e ".[site]"')
    return lambda name: importlib.import_module(f"pca_lda_course.site.{name}")
