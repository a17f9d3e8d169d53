"""Display source code from `helpers` in a notebook."""

import inspect
import textwrap
from typing import Any

from IPython.display import display


def show_source(*definitions: Any) -> None:
    """Display the code of functions or methods, such as `PCA.fit`."""
    source = "\n".join(map(textwrap.dedent, map(inspect.getsource, definitions)))
    display({"text/markdown": f"```python\n{source}```", "text/plain": source}, raw=True)
