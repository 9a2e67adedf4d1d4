"""The results file: SQLite, with a row for each block of deals.

A row a deal would cost more to write than an easy deal costs to solve. docs/experiments.md has the format.
"""

import dataclasses
import itertools
import json
import logging
import os
import stat
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from klondike.batch.results.database import (
    Database,
    UnlockableDatabaseError,
    damaged,
    journal_of,
    read_header,
)
from klondike.batch.results.deal_names import DealNames
from klondike.batch.results.records import BLOCK_SIZE, RECORD, Offsets, Records, blank_records, merge
from klondike.batch.results.subject import DealSet, Method, Subject
from klondike.errors import KlondikeError

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"Klon")

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    *(  # a description is JSON, which holds deal numbers beyond 64 bits
        f"""CREATE TABLE IF NOT EXISTS {table} (
            id INTEGER PRIMARY KEY, checksum INTEGER, description TEXT NOT NULL UNIQUE)"""
        for table in ("runs", "methods", "ranges")
    ),
    *(
        f"""CREATE TABLE IF NOT EXISTS {table} (
            run INTEGER NOT NULL REFERENCES runs, block INTEGER NOT NULL,
            checksum INTEGER NOT NULL, records BLOB NOT NULL,
            PRIMARY KEY (run, block))"""
        for table in ("blocks", "names")
    ),
)

T = TypeVar("T")
Unsaved = Mapping[int, Sequence[tuple[Offsets, Records]]]


class GivenDeals(Protocol):
    """What the file needs to know of a batch's own deals."""

    names: DealNames | None

    def deal_set(self) -> DealSet: ...

    def starts_with(self, other: DealSet) -> bool: ...


class Store:
    """An open results file. All of it has been checked before anything is written to it."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool = False) -> None:
        if not isinstance(path, str | os.PathLike):
            raise KlondikeError(f"a results file is given by its path, not by {type(path).__name__}")
        self.path = Path(path)
        self.subjects: dict[int, Subject] = {}
        self._stored_subjects: dict[int, dict[str, Any]] = {}  # as written, which is what checksums cover
        is_new = not os.path.lexists(self.path)
        self._check_header(create)
        try:
            self._open(create, locking=True)
        except UnlockableDatabaseError:
            if is_new and not self.path.stat().st_size:
                self.path.unlink()
            if create or os.path.exists(journal_of(self.path)):
                raise
            logging.getLogger("klondike").warning(
                "The file system of %s has no locks; reading it without.", path
            )
            self._open(create, locking=False)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def not_waiting_for_locks(self) -> Iterator[None]:
        self._db.waits_for_locks = False
        try:
            yield
        finally:
            self._db.waits_for_locks = True

    def methods(self) -> dict[int, Method]:
        return self._descriptions("methods", Method.from_json)

    def ranges(self, run: int) -> list[range]:
        """The ranges of deals that were asked for, whether or not they were finished."""
        return [range(each["first"], each["last"] + 1) for each in self._requests(run)]

    def deal_sets(self, run: int) -> list[DealSet]:
        """The own deals that a run has been given, shortest first. Each set starts with those before it."""
        sets = [DealSet(**each["deal_set"]) for each in self._requests(run) if "deal_set" in each]
        return sorted(sets, key=lambda deal_set: deal_set.size)

    def blocks(self, run: int) -> list[int]:
        return [
            block for (block,) in self._db.execute("SELECT block FROM blocks WHERE run = ? ORDER BY 1", run)
        ]

    def load(self, run: int, block: int) -> Records:
        packed = self._packed("blocks", run, block)
        return blank_records() if packed is None else _unpack(packed)

    def names(self, run: int, block: int) -> list[str]:
        """By offset, as far as the deals came from files."""
        packed = self._packed("names", run, block) if self._has_names() else None
        return zlib.decompress(packed).decode().split("\n") if packed else []

    def latest_run(self, subject: Subject, own: GivenDeals | None) -> int | None:
        """The last run on this subject. With own deals, it has these or their start."""
        alike = self._runs_like(subject)[::-1]
        if not own:
            return next(iter(alike), None)
        digest = own.deal_set().digest
        same = (run for run in alike if any(each.digest == digest for each in self.deal_sets(run)))
        shorter = (run for run in alike if own.starts_with(self.deal_sets(run)[-1]))
        if subject.is_own_player:  # an earlier trial is no better for having had more of the deals
            return max(itertools.chain(same, shorter), default=None)
        return next(itertools.chain(same, shorter), None)

    def register(
        self,
        subject: Subject,
        method: Method,
        asked: range | None,
        own: GivenDeals | None = None,
        resumed: int | None = None,
    ) -> tuple[int, int]:
        """Note the start of a batch. Returns the ids of its run and its method.

        An own player starts a new run, unless one is ``resumed``. Any other subject continues its run.
        """

        def insert() -> tuple[int, int]:
            self._bring_up_to_date()
            earlier = resumed if subject.is_own_player else self.latest_run(subject, own)
            run = earlier or self._id_of("runs", self._new_subject(subject, own).to_json(), Subject.from_json)
            self._read_subjects()
            if own and own.names:
                self._save_names(run, own.names)
            if asked:
                deal_set = {"deal_set": own.deal_set()._asdict()} if own else {}
                self._id_of("ranges", {"run": run, "first": asked[0], "last": asked[-1]} | deal_set, dict)
            return run, self._id_of("methods", method.to_json(), Method.from_json)

        return self._db.write(insert)

    def save(self, run: int, unsaved: Unsaved) -> None:
        """Merge results, by block, with what the file holds now, which another process may have added to."""

        def update() -> None:
            for block, parts in unsaved.items():
                records = self.load(run, block)
                for offsets, results in parts:
                    merge(records, offsets, results)
                self._put("blocks", run, block, _pack(records))

        self._db.write(update)

    def damaged(self, cause: str) -> KlondikeError:
        return damaged(self.path, cause)

    def _requests(self, run: int) -> list[dict[str, Any]]:
        return [each for each in self._descriptions("ranges", dict).values() if each["run"] == run]

    def _runs_like(self, subject: Subject) -> list[int]:
        self._read_subjects()
        return [run for run, stored in self.subjects.items() if stored.asks_the_same_as(subject)]

    def _new_subject(self, subject: Subject, own: GivenDeals | None) -> Subject:
        trial = len(self._runs_like(subject)) + 1 if subject.is_own_player else 1
        return dataclasses.replace(subject, first_digest=own.deal_set().digest if own else None, trial=trial)

    def _check_header(self, create: bool) -> None:
        """Refuse a stranger's file, or a later version's."""
        try:
            status = self.path.stat()
        except OSError as error:
            if create and isinstance(error, FileNotFoundError) and self.path.parent.is_dir():
                return
            raise KlondikeError(f"cannot open {self.path}: {error.strerror}") from None
        if not stat.S_ISREG(status.st_mode):
            raise KlondikeError(f"{self.path} is not a regular file")
        if not status.st_size:
            return
        header = read_header(self.path)
        if not header or header.application_id != APPLICATION_ID:
            raise KlondikeError(f"{self.path} is not a klondike results file; it was left untouched")
        if header.user_version > FORMAT_VERSION:
            raise KlondikeError(
                f"{self.path} is from a later version of klondike (format {header.user_version}; this one "
                f"reads {FORMAT_VERSION}); it was left untouched"
            )

    def _open(self, create: bool, locking: bool) -> None:
        self._db = Database(self.path, locking=locking)
        try:
            if not self._db.execute("SELECT 1 FROM sqlite_master"):
                if not create:
                    raise KlondikeError(f"{self.path} holds no results")
                self._db.write(self._bring_up_to_date)
            self._check_contents()
        except BaseException:
            self.close()
            raise

    def _bring_up_to_date(self) -> None:
        """Call it in a transaction. Each format only adds to the last, so no stored row changes."""
        for statement in _SCHEMA:
            self._db.execute(statement)

    def _save_names(self, run: int, names: DealNames) -> None:
        for block in names.blocks():
            given = names.of_block(block)  # the run may have had more deals than these
            packed = zlib.compress("\n".join(given + self.names(run, block)[len(given) :]).encode(), 1)
            self._put("names", run, block, packed)

    def _check_contents(self) -> None:
        if self._db.execute("PRAGMA integrity_check(1)") != [("ok",)]:
            raise self.damaged("it fails SQLite's integrity check")
        # Blocks are listed first: a run that another process adds meanwhile is then known or unseen.
        blocks = self._db.execute("SELECT run, block FROM blocks")
        self._read_subjects()
        self._descriptions("ranges", dict)
        if any(subject.first_digest and not self.deal_sets(run) for run, subject in self.subjects.items()):
            raise self.damaged("its list of own deals is lost")
        if not self.methods() and blocks:
            raise self.damaged("its list of methods is lost")
        for run, block in blocks:
            self._packed("blocks", run, block)
            self.names(run, block)

    def _read_subjects(self) -> None:
        self._stored_subjects = self._descriptions("runs", dict)
        self.subjects = {
            run: self._parsed(Subject.from_json, each) for run, each in self._stored_subjects.items()
        }

    def _packed(self, table: str, run: int, block: int) -> bytes | None:
        query = f"SELECT checksum, CAST(records AS BLOB) FROM {table} WHERE run = ? AND block = ?"
        for checksum, packed in self._db.execute(query, run, block):
            if run not in self.subjects or checksum != _checksum([self._stored_subjects[run], block], packed):
                raise self.damaged(f"block {block} of run {run} fails its checksum")
            return packed
        return None

    def _put(self, table: str, run: int, block: int, packed: bytes) -> None:
        checksum = _checksum([self._stored_subjects[run], block], packed)
        self._db.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?, ?)", run, block, checksum, packed)

    def _has_names(self) -> bool:
        """Formats 1 and 2 lack the table."""
        return bool(self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'names'"))

    def _descriptions(self, table: str, parse: Callable[[dict[str, Any]], T]) -> dict[int, T]:
        rows = self._db.execute(f"SELECT id, checksum, CAST(description AS BLOB) FROM {table} ORDER BY id")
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
        [(key,)] = self._db.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}")
        row = key, _checksum(key, description.encode()), description
        self._db.execute(f"INSERT INTO {table} VALUES (?, ?, ?)", *row)
        return key


def files_of(db: str | None) -> dict[str, str]:
    """The files that a results file takes up, for ``check_outputs``."""
    if db is None:
        return {}
    return {"the results file": os.path.abspath(db), "the results file's journal": journal_of(db)}


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _checksum(label: object, content: bytes) -> int:
    """A CRC of the content and its label, so that a block cannot pass for other deals or rules."""
    return zlib.crc32(content, zlib.crc32(_canonical(label).encode()))


def _pack(records: Records) -> bytes:
    """The first byte of every record, then the second, and so on, compresses better than whole records."""
    return zlib.compress(records.view(np.uint8).reshape(BLOCK_SIZE, RECORD.itemsize).T.tobytes(), 1)


def _unpack(packed: bytes) -> Records:
    """An older format may lack the last bytes of each record, which are then zero."""
    planes = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(-1, BLOCK_SIZE)
    record_bytes = np.zeros((BLOCK_SIZE, RECORD.itemsize), np.uint8)
    record_bytes[:, : len(planes)] = planes.T
    return record_bytes.view(RECORD).reshape(BLOCK_SIZE)
