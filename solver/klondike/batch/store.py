"""The results file: SQLite, with a row for each block of deals.

A row a deal would cost more to write than an easy deal costs to solve. The journal is SQLite's default,
not WAL: at one commit a second it is as fast, the results stay in one file, and it needs no memory shared
between processes, which network drives lack.
"""

import json
import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from klondike.batch.job import Method, Subject
from klondike.batch.records import BLOCK_SIZE, RECORD, Offsets, Records, blank_records, merge
from klondike.errors import KlondikeError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Klon")

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    # A description is JSON, which holds deal numbers beyond 64 bits.
    *(
        f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, checksum INTEGER, description TEXT NOT NULL UNIQUE)"
        for table in ("runs", "methods", "ranges")
    ),
    """CREATE TABLE blocks (
        run INTEGER NOT NULL REFERENCES runs, block INTEGER NOT NULL,
        checksum INTEGER NOT NULL, records BLOB NOT NULL,
        PRIMARY KEY (run, block))""",
)
_SQLITE_MAGIC = b"SQLite format 3\0"
_HEADER_SIZE = 100
_HEADER_VERSION = slice(60, 64)
_HEADER_APPLICATION = slice(68, 72)
_LOCK_POLL_SECONDS = 0.05  # SQLite ignores Ctrl-C while it waits for a lock
_LOCK_NOTICE_SECONDS = 2

T = TypeVar("T")
Unsaved = Mapping[int, Sequence[tuple[Offsets, Records]]]


class Store:
    """An open results file. All of it has been checked before anything is written to it."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool = False) -> None:
        self.path = Path(path)
        self.waits_for_locks = True
        self.subjects: dict[int, Subject] = {}
        self._stored_subjects: dict[int, dict[str, Any]] = {}  # as written, which is what checksums cover
        self._check_header(create)
        try:
            self._db = sqlite3.connect(self.path.absolute(), _LOCK_POLL_SECONDS, isolation_level=None)
        except sqlite3.Error as error:
            raise KlondikeError(f"cannot open {self.path}: {error}") from None
        try:
            if not self._read("SELECT 1 FROM sqlite_master"):
                if not create:
                    raise KlondikeError(f"{self.path} holds no results")
                self._write(self._create_tables)
            self._check_contents()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def methods(self) -> dict[int, Method]:
        return self._descriptions("methods", Method.from_json)

    def ranges(self, run: int) -> list[range]:
        """The ranges of deals that were asked for, whether or not they were finished."""
        asked = self._descriptions("ranges", dict).values()
        return [range(each["first"], each["last"] + 1) for each in asked if each["run"] == run]

    def blocks(self, run: int) -> list[int]:
        return [block for (block,) in self._read("SELECT block FROM blocks WHERE run = ? ORDER BY 1", run)]

    def load(self, run: int, block: int) -> Records:
        packed = self._packed(run, block)
        return blank_records() if packed is None else _unpack(packed)

    def register(self, subject: Subject, method: Method, asked: range | None) -> tuple[int, int]:
        """Note the start of a batch. Returns the ids of its run and its method."""

        def insert() -> tuple[int, int]:
            run = self._id_of("runs", subject.to_stored_json(), Subject.from_json)
            if asked:
                self._id_of("ranges", {"run": run, "first": asked[0], "last": asked[-1]}, dict)
            return run, self._id_of("methods", method.to_json(), Method.from_json)

        run, method_id = self._write(insert)
        self._read_subjects()
        return run, method_id

    def save(self, run: int, unsaved: Unsaved) -> None:
        """Merge results, by block, with what the file holds now, which another process may have added to."""

        def update() -> None:
            for block, parts in unsaved.items():
                records = self.load(run, block)
                for offsets, results in parts:
                    merge(records, offsets, results)
                packed = _pack(records)
                row = run, block, self._block_checksum(run, block, packed), packed
                self._db.execute("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)", row)

        self._write(update)

    def damaged(self, cause: str) -> KlondikeError:
        return KlondikeError(f"{self.path} is damaged ({cause}); it was left untouched")

    def _check_header(self, create: bool) -> None:
        """Refuse a stranger's file before SQLite opens it, as opening may replay a journal into it."""
        try:
            if self.path.exists() and not self.path.is_file():
                raise KlondikeError(f"{self.path} is not a regular file")
            with self.path.open("rb") as file:
                header = file.read(_HEADER_SIZE)
        except OSError as error:
            if create and isinstance(error, FileNotFoundError) and self.path.parent.is_dir():
                return
            raise KlondikeError(f"cannot open {self.path}: {error.strerror}") from None
        if not header:
            return
        application = int.from_bytes(header[_HEADER_APPLICATION])
        if not header.startswith(_SQLITE_MAGIC) or application != APPLICATION_ID:
            raise KlondikeError(f"{self.path} is not a klondike results file; it was left untouched")
        if (version := int.from_bytes(header[_HEADER_VERSION])) > FORMAT_VERSION:
            raise KlondikeError(
                f"{self.path} is from a later version of klondike (format {version}; this one reads "
                f"{FORMAT_VERSION}); it was left untouched"
            )

    def _create_tables(self) -> None:
        if not self._read("SELECT 1 FROM sqlite_master"):  # another process may have been first
            for statement in _SCHEMA:
                self._db.execute(statement)

    def _check_contents(self) -> None:
        if self._read("PRAGMA integrity_check(1)") != [("ok",)]:
            raise self.damaged("it fails SQLite's integrity check")
        # Blocks are listed first: a run that another process adds meanwhile is then known or unseen.
        blocks = self._read("SELECT run, block FROM blocks")
        self._read_subjects()
        self._descriptions("ranges", dict)
        if not self.methods() and blocks:
            raise self.damaged("its list of methods is lost")
        for run, block in blocks:
            self._packed(run, block)

    def _read_subjects(self) -> None:
        self._stored_subjects = self._descriptions("runs", dict)
        self.subjects = {
            run: self._parsed(Subject.from_json, each) for run, each in self._stored_subjects.items()
        }

    def _packed(self, run: int, block: int) -> bytes | None:
        query = "SELECT checksum, CAST(records AS BLOB) FROM blocks WHERE run = ? AND block = ?"
        for checksum, packed in self._read(query, run, block):
            if run not in self.subjects or checksum != self._block_checksum(run, block, packed):
                raise self.damaged(f"block {block} of run {run} fails its checksum")
            return packed
        return None

    def _block_checksum(self, run: int, block: int, packed: bytes) -> int:
        return _checksum([self._stored_subjects[run], block], packed)

    def _descriptions(self, table: str, parse: Callable[[dict[str, Any]], T]) -> dict[int, T]:
        rows = self._read(f"SELECT id, checksum, CAST(description AS BLOB) FROM {table} ORDER BY id")
        if any(checksum != _checksum(key, description) for key, checksum, description in rows):
            raise self.damaged(f"its list of {table} fails its checksum")
        return {key: self._parsed(parse, json.loads(description)) for key, _, description in rows}

    def _parsed(self, parse: Callable[[dict[str, Any]], T], fields: dict[str, Any]) -> T:
        """A description that passed its checksum and cannot be parsed has a setting that we do not know."""
        try:
            return parse(fields)
        except (KlondikeError, TypeError, KeyError) as error:
            raise KlondikeError(
                f"{self.path} has a run from a later version of klondike ({error}); it was left untouched"
            ) from None

    def _id_of(self, table: str, fields: dict[str, Any], parse: Callable[[dict[str, Any]], object]) -> int:
        """Find or add a description. Compare by meaning, as the text may vary between versions."""
        wanted = parse(fields)
        for key, stored in self._descriptions(table, parse).items():
            if stored == wanted:
                return key
        description = _canonical(fields)
        [(key,)] = self._read(f"SELECT coalesce(max(id), 0) + 1 FROM {table}")
        row = key, _checksum(key, description.encode()), description
        self._db.execute(f"INSERT INTO {table} VALUES (?, ?, ?)", row)
        return key

    def _read(self, query: str, *values: object) -> list[Any]:
        return self._retry_while_locked(lambda: self._db.execute(query, values).fetchall())

    def _write(self, change: Callable[[], T]) -> T:
        def transaction() -> T:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                return change()

        return self._retry_while_locked(transaction)

    def _retry_while_locked(self, action: Callable[[], T]) -> T:
        """Wait out other processes' locks, and turn SQLite's errors into ours."""
        notice_time: float | None = time.monotonic() + _LOCK_NOTICE_SECONDS
        while True:
            try:
                return action()
            except UnicodeDecodeError:  # SQLite's complaint quotes the damaged text
                raise self.damaged("its list of tables is unreadable") from None
            except sqlite3.Error as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # less the extended part
                if code != sqlite3.SQLITE_BUSY or not self.waits_for_locks:
                    raise self._explained(code, error) from None
            if notice_time and time.monotonic() > notice_time:
                logging.getLogger("klondike").warning("Waiting for another program to unlock %s.", self.path)
                notice_time = None

    def _explained(self, code: int, error: sqlite3.Error) -> KlondikeError:
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return KlondikeError(
                f"cannot write {self.path} ({error}): if the disk is full, make room and run the same "
                "command again; what was stored is kept"
            )
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            return KlondikeError(f"cannot write {self.path}: {error}")
        return self.damaged(str(error)[:100])


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _checksum(label: object, content: bytes) -> int:
    """A CRC of the content and its label, so that a block cannot pass for other deals or rules."""
    return zlib.crc32(content, zlib.crc32(_canonical(label).encode()))


def _pack(records: Records) -> bytes:
    """Compress a block: the first byte of every record, then the second, which compresses better."""
    return zlib.compress(records.view(np.uint8).reshape(BLOCK_SIZE, RECORD.itemsize).T.tobytes(), 1)


def _unpack(packed: bytes) -> Records:
    planes = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(RECORD.itemsize, BLOCK_SIZE)
    return planes.T.copy().view(RECORD).reshape(BLOCK_SIZE)
