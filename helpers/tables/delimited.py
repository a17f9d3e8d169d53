"""Read a CSV or TSV file. The `csv` module parses a sample of its lines, and pandas parses all."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from helpers._progress import create_progress_bar
from helpers.tables.dtypes import MAX_EXACT_INTEGER, NumberFormat, filter_columns
from helpers.tables.number_parsing import is_number, normalize_text

BLOCK_BYTES = 2**18  # fits in the CPU cache
CHUNK_CELL_COUNT = 20_000_000
SAMPLE_BYTES = 30_000
_CONTROL_CHARACTER_REGEX = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MARKUP_REGEX = re.compile(rb"\s*<(!doctype|html|table|meta|head|body|style|div|\?xml)\b", re.I)


class DelimitedFile:
    """`sample` holds the top lines and a few later ones; `widths` counts each line's fields."""

    def __init__(self, content: bytes, encoding: str | None, header: int, notes: list[str]) -> None:
        self._set_content(_convert_to_utf8(content, encoding, notes))
        self.delimiter = _detect_delimiter(list(self._get_lines(self._sample_linenos(60, header))))
        self._join_multiline_fields()

        # Only a line with an unusual number of delimiters is parsed, for those within quotes.
        self.widths = self._count_characters(self.delimiter) + 1
        modal_lineno = self.widths.eq(np.bincount(self.widths).argmax()).idxmax()
        linenos = self.widths.index[self.widths != len(next(self._parse_lines([modal_lineno])))]
        self.widths.loc[linenos] = np.fromiter(map(len, self._parse_lines(linenos)), int)

        head_length = header + min(int(np.searchsorted(self.line_ends, SAMPLE_BYTES)) + 5, 300)
        linenos = self._sample_linenos(10).union(self.widths.index[:head_length])
        cells = np.full((len(linenos), self.widths.max()), "", dtype=object)
        for row, fields in zip(cells, self._parse_lines(linenos)):
            row[: len(fields)] = fields
        self.sample = pd.DataFrame(cells, index=linenos, dtype=object)

    def read_rows(
        self, skip_count: int, number_format: NumberFormat, text_indices: set[int]
    ) -> pd.DataFrame:
        """Return the non-empty rows after `skip_count` lines, converting only plain numbers."""
        decimal = (number_format.decimal or ".").replace(self.delimiter, ".")
        number_regex = re.compile(rf" *(?!0\d)[+-]?[\d{decimal}]+(?:[eE][+-]?\d+)? *")
        na_values = number_format.na_values
        text_indices = text_indices | {
            index
            for row in self.sample.loc[skip_count + 1 :].to_numpy()[:2]
            for index, cell in enumerate(row)
            if not (number_regex.fullmatch(cell) or cell in na_values)
        }
        numeric_indices = self.sample.columns.difference(list(text_indices))
        # `dtype` has a cost per column, and `converters` a cost per row.
        if self.sample.shape[1] > len(self.widths) / 100:
            options: dict[str, Any] = {"converters": dict.fromkeys(text_indices, str)}
        else:
            options = {"dtype": dict.fromkeys(text_indices, object)}
        na_option = dict.fromkeys(numeric_indices, na_values) if na_values - {""} else [""]
        cells = self._parse_rows(skip_count, decimal=decimal, na_values=na_option, **options)
        is_decimal_known = number_format.decimal_by_mark.get(decimal) == decimal
        numbers = cells.select_dtypes(["int64", float] if is_decimal_known else "int64")
        exact_indices = numbers.columns.difference(self._find_code_columns(numbers, skip_count))
        if len(indices := numeric_indices.difference(exact_indices)):
            texts = self._parse_rows(skip_count, usecols=indices, dtype=object, na_filter=False)
            cells = pd.concat([cells.drop(columns=indices), texts], axis=1)[cells.columns]
        cells.index = self.widths.index[skip_count:]
        empty_linenos = [lineno for lineno in self._find_empty_lines() if lineno > skip_count]
        return cells.drop(empty_linenos) if empty_linenos else cells

    def align_names(
        self, cells: pd.DataFrame, names: list[str], header_lineno: int, main_indices: list[int]
    ) -> list[str]:
        """Shift `names` for the headers of R and NumPy, and reject a row of the wrong width."""
        widths = self.widths.loc[cells.index]
        width = self.widths[header_lineno] if header_lineno else widths.mode()[0]
        # R writes no name above its row names. An unquoted integer may instead be half of 3,5.
        if header_lineno and main_indices[-1] == width and widths.min() > width:
            is_quoted = next(self._get_lines(cells.index)).startswith('"')
            are_integers = cells[0].dtype.kind == cells[width].dtype.kind == "i"
            if cells[0].is_unique and (self.delimiter != "," or is_quoted or not are_integers):
                return ["", *names[:-1]]
        if names[0] == "#" and widths.max() < width:
            return [*names[1:], ""]

        is_invalid = widths <= min(main_indices[-1], width - 1)
        # Space-delimited fields cannot be empty, so a surplus name is a name of two words.
        is_invalid |= self.delimiter == " " and any(names[widths.max() :])
        # A comment may follow a row, but another value may not.
        if width in cells and all(names[main_indices[-1] : width]):
            categories = set(map(normalize_text, cells[width - 1][:1000])) - {""}
            extra_cells = cells.loc[widths > width, width].map(normalize_text)
            is_value = [is_number(text) or text in categories for text in extra_cells]
            is_invalid[extra_cells.index[is_value]] = True
        if is_invalid.any():
            lineno = is_invalid.idxmax()
            raise ValueError(
                f"line {lineno} has {widths[lineno]} cells but the header on line "
                f"{header_lineno or widths.index[0]} has {width}. Give every row one cell per "
                f"column, and quote any value that contains {self.delimiter!r}, such as a number "
                "with a decimal comma. If the names are on another line, pass it as header=."
            )
        return names

    def _parse_rows(self, skip_count: int, **options: Any) -> pd.DataFrame:
        width = self.sample.shape[1]
        stream = io.BytesIO(self.content)
        stream.seek(self.line_ends[skip_count] + 1)
        # pandas takes the width from the first line, so a narrower one needs a header above it.
        has_header = self.widths.get(skip_count + 1, 0) < width
        if has_header:
            header_line = self.delimiter.join(map(str, range(width)))
            stream = io.BytesIO(f"{header_line}\n".encode() + stream.read())
        chunk_size = max(1000, CHUNK_CELL_COUNT // width)
        reader = pd.read_csv(
            stream,
            sep=self.delimiter,
            header=0 if has_header else None,
            names=range(width),
            keep_default_na=False,
            skipinitialspace=self.delimiter == " "
            or (b'"' in self.content and b" " in self.content),
            skip_blank_lines=False,
            chunksize=chunk_size,
            **options,
        )
        # A column of mixed types is parsed again as text.
        with reader, warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            chunk_count = len(self.widths) // chunk_size + 1
            chunks = list(create_progress_bar(reader, "Reading", total=chunk_count, unit=" chunks"))
        cells = pd.concat(chunks) if len(chunks) > 1 else chunks[0]
        return cells.copy() if width > 100 else cells  # one block is faster than many columns

    def _find_code_columns(self, numbers: pd.DataFrame, skip_count: int) -> pd.Index:
        """Return the columns whose text may hold more than their values: 007, 1E3, 1.10 or inf."""
        float_cells = numbers.select_dtypes(float)
        with np.errstate(invalid="ignore"):
            integer_indices = filter_columns(float_cells, lambda x: ~(x % 1 > 0))
            section_indices = filter_columns(float_cells, lambda x: ~((x < 1) | (x % 1 < 0.099)))
            has_repeated_tenth = np.isclose(float_cells[section_indices] % 1, 0.1).sum(axis=0) > 1
        code_indices = integer_indices.union(numbers.columns.difference(float_cells.columns))
        if len(code_indices) and not self._contains_codes(self.line_ends[skip_count] + 1):
            code_indices = code_indices[numbers[code_indices].max() >= MAX_EXACT_INTEGER]
        infinite_indices = float_cells.columns[np.isinf(float_cells).any()]
        return code_indices.union(section_indices[has_repeated_tenth]).union(infinite_indices)

    def _contains_codes(self, offset: int) -> bool:
        """Return whether any field after `offset` is like 007 or 1E3."""
        boundary_bytes = list(f'{self.delimiter}\n" '.encode())
        for block_start in range(offset, len(self.byte_array), BLOCK_BYTES):
            block = self.byte_array[block_start : block_start + BLOCK_BYTES + 1]
            is_digit = block - ord("0") < 10
            is_leading_zero = (block[:-1] == ord("0")) & is_digit[1:]
            is_leading_zero[1:] &= ~is_digit[:-2] & (block[:-2] != ord("."))
            zero_offsets = block_start + np.flatnonzero(is_leading_zero)
            zero_offsets = zero_offsets[np.isin(self.byte_array[zero_offsets - 1], boundary_bytes)]
            is_exponent = (block[:-1] | 32 == ord("e")) & is_digit[1:]
            exponent_offsets = block_start + np.flatnonzero(is_exponent)
            is_date_or_time = np.isin(self.byte_array[zero_offsets + 2], list(b"/:-."))
            follows_digit = self.byte_array[exponent_offsets - 1] - ord("0") < 10
            if not is_date_or_time.all() or follows_digit.any():
                return True
        return False

    def _set_content(self, content: bytes) -> None:
        self.content, self.byte_array = content, np.frombuffer(content, np.uint8)
        line_ends = [
            offset + np.flatnonzero(self.byte_array[offset : offset + BLOCK_BYTES] == ord("\n"))
            for offset in range(0, len(content), BLOCK_BYTES)
        ]
        self.line_ends = np.concatenate([[-1], *line_ends])

    def _count_characters(self, character: str) -> pd.Series:
        offsets, block_counts = self.line_ends + 1, []
        dtype = np.min_scalar_type(np.diff(offsets).max())  # a narrow sum is faster
        block_size = BLOCK_BYTES * len(offsets) // len(self.content) + 1
        for index in range(0, len(offsets) - 1, block_size):
            starts = offsets[index : index + block_size + 1]
            is_match = (self.byte_array[starts[0] : starts[-1]] == ord(character)).view(np.uint8)
            block_counts.append(np.add.reduceat(is_match, starts[:-1] - starts[0], dtype=dtype))
        return pd.Series(np.concatenate(block_counts).astype(int), index=range(1, len(offsets)))

    def _sample_linenos(self, sample_size: int, first_lineno: int = 1) -> pd.Index:
        line_count = len(self.line_ends) - 1
        linenos = np.linspace(np.clip(first_lineno, 1, line_count), line_count, sample_size)
        return pd.Index(np.unique([1, *linenos.astype(int)]))

    def _get_lines(self, linenos: Iterable[int]) -> Iterator[str]:
        for lineno in linenos:
            yield self.content[self.line_ends[lineno - 1] + 1 : self.line_ends[lineno]].decode()

    def _parse_lines(self, linenos: Iterable[int]) -> Iterator[list[str]]:
        return csv.reader(self._get_lines(linenos), delimiter=self.delimiter, skipinitialspace=True)

    def _find_empty_lines(self) -> pd.Index:
        padding, offsets = self.delimiter + ' \t"\n', self.line_ends[:-1] + 1
        is_padding = np.isin(np.arange(256), list(padding.encode()))
        second_bytes = self.byte_array[np.minimum(offsets + 1, self.line_ends[1:])]
        linenos = self.widths.index[is_padding[self.byte_array[offsets]] & is_padding[second_bytes]]
        return linenos[[not line.strip(padding) for line in self._get_lines(linenos)]]

    def _join_multiline_fields(self) -> None:
        """Move each multiline field onto its first line, so that rows keep their line numbers."""
        if b'"' not in self.content or not (is_open := self._count_characters('"') % 2 == 1).any():
            return
        lines = self.content.decode().split("\n")
        for line_index in np.flatnonzero(is_open):
            later_lines = (lines[index] for index in range(line_index, len(lines)))
            reader = csv.reader(later_lines, delimiter=self.delimiter, skipinitialspace=True)
            with suppress(csv.Error):
                next(reader)
            if reader.line_num == 1:
                continue
            record_lines = lines[line_index : line_index + reader.line_num]
            numeric_masks = [
                _find_numeric_fields(line, self.delimiter) for line in record_lines[:2]
            ]
            are_rows = numeric_masks[0] == numeric_masks[1] and any(numeric_masks[0])
            if are_rows or '"' not in record_lines[-1]:
                raise ValueError(
                    f'a quote mark (") on line {line_index + 1} is not closed, so the following '
                    "lines form one cell. Close it or delete it."
                )
            lines[line_index : line_index + reader.line_num] = [""] * reader.line_num
            lines[line_index] = " ".join(record_lines)
        self._set_content("\n".join(lines).encode())


def _convert_to_utf8(content: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """Return `content` as UTF-8 in which every line ends with a line feed."""
    if encoding is not None:
        try:
            content = content.decode(encoding).removeprefix("\ufeff").encode()
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"encoding={encoding!r} cannot decode it ({error}).") from None
    elif not content.isascii():
        from bs4 import UnicodeDammit  # slow to import, and most lessons never read a file

        decoder = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        content = (decoder.unicode_markup or "").encode()
        if not (detected_encoding := decoder.original_encoding or "utf-8").startswith("utf"):
            notes.append(
                f"Assumed the encoding {detected_encoding}. If letters are wrong, pass encoding=."
            )
    if b"\x00" in content or _CONTROL_CHARACTER_REGEX.search(content, 0, 10_000):
        raise ValueError(
            "it holds binary data, not text. Save the table as CSV or as a workbook. For UTF-16 "
            'with no byte-order mark, pass encoding="utf-16-le".'
        )
    if _MARKUP_REGEX.match(content):
        raise ValueError(
            "it is HTML or XML. Open it in a spreadsheet program and save it as .xlsx."
        )
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content if content.endswith(b"\n") else content + b"\n"


def _find_numeric_fields(line: str, delimiter: str) -> list[bool]:
    return [is_number(field.strip()) for field in line.split(delimiter)[:50]]


def _detect_delimiter(lines: list[str]) -> str:
    """Return the character that splits the most lines alike, or a tab for a single column."""
    if directive := re.fullmatch(r'"?sep=([ -~\t])"?', lines[0]):  # Excel's convention
        return directive[1]
    lines = [re.sub(r'"[^"]*"', "x", line[:500]) for line in lines if line.strip()]
    if not lines:
        return "\t"
    if "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:]):
        return "\t"
    # Beside another delimiter, a comma between digits is a decimal mark.
    texts = [re.sub(r"\d,\d", "", line) if re.search("[\t;|]", line) else line for line in lines]

    def count_split_lines(delimiter: str) -> int:
        histogram = Counter(min(line.count(delimiter), 5) for line in texts)
        modal_count = max(histogram, key=lambda count: count * histogram[count])
        line_count = sum(histogram[count] for count in histogram if count >= modal_count)
        return line_count if modal_count * line_count >= len(lines) / 2 else 0

    delimiter = max("\t;|,", key=count_split_lines)
    if count_split_lines(delimiter):
        return delimiter
    is_numeric = _find_numeric_fields(" ".join(lines[len(lines) // 2].split()), " ")
    min_count = 2 if " " in lines[0] else 4
    return " " if sum(is_numeric) + (len(is_numeric) > 2) >= min_count else "\t"
