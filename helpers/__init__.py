"""What the lessons share. Importing it loads neither matplotlib nor Jupyter."""

from typing import TYPE_CHECKING

from helpers._lazy import export_names

if TYPE_CHECKING:  # For type checkers and editors, which do not run `export_names`.
    from helpers.cleaning import DropConstant as DropConstant
    from helpers.cleaning import DropCorrelated as DropCorrelated
    from helpers.cleaning import DropDuplicates as DropDuplicates
    from helpers.compare import compare as compare
    from helpers.lda import LDA as LDA
    from helpers.pca import PCA as PCA
    from helpers.permutation import run_permutation_test as run_permutation_test
    from helpers.qda import QDA as QDA
    from helpers.tables import read_table as read_table

export_names(
    __name__,
    PCA="pca",
    LDA="lda",
    QDA="qda",
    DropConstant="cleaning",
    DropDuplicates="cleaning",
    DropCorrelated="cleaning",
    compare="compare",
    run_permutation_test="permutation",
    read_table="tables",
)
