"""The package is described in pyproject.toml. This only clears what an earlier build left."""

import shutil

from setuptools import setup

# setuptools would install every file in here, also those that a newer copy no longer has.
shutil.rmtree("build/lib", ignore_errors=True)
setup()
