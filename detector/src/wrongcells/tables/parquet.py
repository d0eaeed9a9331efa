"""A Parquet file, or a folder of them, as Spark and Dask write it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ocgp.errors import InputError
from wrongcells.tables.source import CHUNK_BYTES, CHUNK_CELLS, Source, fitting

UNUSED = ("sep", "encoding", "header_line", "names", "sheet")
LEAN: dict[str, Any] = {"buffer_size": 2**16, "pre_buffer": False}


def open_parquet(path: Path) -> Source:
    parts = parts_of(path) if path.is_dir() else {str(path): {}}
    about = {part: pq.read_metadata(part) for part in parts}
    schemas = [metadata.schema.to_arrow_schema() for metadata in about.values()]
    schema = schemas[0]
    if path.is_dir():
        schemas.append(pa.Table.from_pylist(list(parts.values())).schema)
        schema = pa.unify_schemas(schemas, promote_options="permissive")
    fields = [field for field in schema if not field.name.startswith("__index_level_")]
    n_rows, sizes = sum(metadata.num_rows for metadata in about.values()), Counter[str]()

    def weigh(positions: list[int]) -> list[int]:
        wanted = [fields[i] for i in positions]
        new = {f.name for f in wanted if f.name not in sizes and not pa.types.is_primitive(f.type)}
        for part in parts if new else []:
            sizes.update(text_bytes(part, about[part], new))
        return [sizes[field.name] for field in wanted]

    def column(batch: pa.RecordBatch, i: int, keys: dict[str, Any]) -> pa.Array:
        name, kind = fields[i].name, fields[i].type
        if not (places := batch.schema.get_all_field_indices(name)):
            return decoded(pa.repeat(keys.get(name), len(batch)).cast(kind))
        before = [field.name for field in fields[:i]].count(name) if places[1:] else 0
        return decoded(batch.column(places[before]).cast(kind))

    def batches(positions: list[int], size: int) -> Iterator[list[pa.Array]]:
        wanted = list(dict.fromkeys(fields[i].name for i in positions))
        size = fitting(size, sum(weigh(positions)) / max(n_rows, 1))
        for part, keys in parts.items():
            with pq.ParquetFile(part, **LEAN) as file:
                for batch in file.iter_batches(size, columns=wanted, use_threads=False):
                    yield [column(batch, i, keys) for i in positions]

    return Source([field.name for field in fields], batches, lambda _: n_rows, weigh, UNUSED)


def parts_of(folder: Path) -> dict[str, dict[str, Any]]:
    """The files in order, each with the cells that its path holds, as in region=east/."""
    import pyarrow.dataset as ds  # Slow to import.

    if (folder / "_delta_log").exists():
        raise InputError("a Delta table's folder holds deleted rows too. Export it as Parquet.")
    try:
        found = list(ds.dataset(folder, format="parquet", partitioning="hive").get_fragments())
    except pa.ArrowInvalid:
        found = []
    if not found:
        raise InputError("a folder must hold Parquet files and no others. Name one file in it.")
    found.sort(key=lambda part: re.sub(r"\d+", lambda n: n[0].zfill(20), part.path))
    return {part.path: ds.get_partition_keys(part.partition_expression) for part in found}


def text_bytes(path: str, about: pq.FileMetaData, names: set[str]) -> Counter[str]:
    """What columns take in memory. The file may hold a text once, however many rows repeat it."""
    sizes, coded = Counter[str](), dict[int, str]()
    for leaf in range(about.num_columns):
        name = about.schema.column(leaf).path
        if (name := name if name in names else name.partition(".")[0]) in names:
            stored = [about.row_group(g).column(leaf) for g in range(about.num_row_groups)]
            sizes[name] += sum(chunk.total_uncompressed_size for chunk in stored)
            codings = " ".join(each for chunk in stored for each in chunk.encodings)
            if (
                "DICTIONARY" in codings
                and "DELTA" not in codings
                and sizes[name] < 10 * CHUNK_BYTES
            ):
                coded[leaf] = name
    if wanted := list(set(coded.values())):
        with pq.ParquetFile(path, metadata=about, read_dictionary=coded, **LEAN) as file:
            counted = Counter[str]()
            for batch in file.iter_batches(CHUNK_CELLS // len(wanted), None, wanted, False):
                counted.update(
                    dict(zip(batch.column_names, map(spelt_out, batch.columns), strict=True))
                )
            sizes |= counted
    return sizes


def spelt_out(cells: pa.Array) -> int:
    """Its bytes, if each row had its own copy of its text."""
    if pa.types.is_dictionary(cells.type):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices), min_count=0).as_py()
    if pa.types.is_struct(cells.type):
        return sum(map(spelt_out, cells.flatten()))
    return spelt_out(cells.values) if hasattr(cells, "values") else cells.nbytes


def decoded(cells: pa.Array) -> pa.Array:
    if pa.types.is_string_view(cells.type):  # Few of the library's functions take views.
        return cells.cast(pa.string())
    if pa.types.is_binary_view(cells.type):
        return cells.cast(pa.binary())
    return cells.dictionary_decode() if pa.types.is_dictionary(cells.type) else cells
