"""Taking an upload: streamed to a temporary file, and from there to the database in parts."""

import asyncio
import hashlib
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import PurePosixPath
from typing import IO, TypeAlias

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.matches.bus import RUNNER_CHANGES, Bus
from fogline_server.matches.model import Caller
from fogline_server.runners.programs.archives import archive_stem
from fogline_server.settings import Settings
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.submissions import files, submissions, uploaded_bots
from fogline_server.submissions import policy
from fogline_server.submissions.model import Submission, Upload

#: Refuses an upload that would be too late if it were complete at the given time.
DeadlineCheck: TypeAlias = Callable[[sa.Connection, datetime], None]

MAX_CONCURRENT_UPLOADS = 2
IDLE_TIMEOUT_S = 60
#: A submission that is still not stored after this long was cut short with its server.
STORING_TIMEOUT = timedelta(minutes=10)
_MAX_FILENAME_BYTES = 200


class Receiver:
    def __init__(self, database: Database, bus: Bus, settings: Settings) -> None:
        self._database, self._bus, self._settings = database, bus, settings
        self._under_way: Counter[str] = Counter()

    async def receive(
        self,
        bot: str,
        caller: Caller,
        upload: Upload,
        body: AsyncIterator[bytes],
        check_deadline: DeadlineCheck,
    ) -> int:
        """Its number. It is safely stored by then."""
        upload = _checked(upload)

        def admit(connection: sa.Connection, now: datetime) -> None:
            check_deadline(connection, now)
            policy.check_may_upload(connection, self._settings, bot, caller)

        await self._database.read(admit, datetime.now(UTC))
        with self._one_of_few(bot), tempfile.TemporaryFile() as file:
            file_hash, size = await self._spool(body, file)
            submission = Submission(
                **vars(upload),
                bot=bot,
                number=0,
                status="storing",
                hash=file_hash,
                size=size,
                has_file=True,
                submitted_by=caller.player,
                submitted_at=datetime.now(UTC),
            )

            def add(connection: sa.Connection) -> None:
                advisory_lock(connection, f"submissions/{bot}")
                files.lock(connection, file_hash)
                admit(connection, submission.submitted_at)
                policy.check_storage(connection, self._settings, bot, file_hash, size)
                submission.number = submissions.last_number(connection, bot) + 1
                checks = {"aborted_checks": 0, "check_after": submission.submitted_at}
                submissions.add(connection, submission.model_dump() | checks)
                uploaded_bots.ensure(connection, bot, upload.game)

            # The row comes first, so that a deadline knows to wait for the file.
            await self._database.write(add)
            await self._store(submission, file)
        self._bus.publish(RUNNER_CHANGES, None)
        return submission.number

    @contextmanager
    def _one_of_few(self, bot: str) -> Iterator[None]:
        if self._under_way[bot] >= MAX_CONCURRENT_UPLOADS:
            raise Refusal("rate_limited", f"{bot} has {MAX_CONCURRENT_UPLOADS} uploads under way")
        self._under_way += {bot: 1}
        try:
            yield
        finally:
            self._under_way -= Counter([bot])

    async def _spool(self, body: AsyncIterator[bytes], file: IO[bytes]) -> tuple[str, int]:
        digest, size = hashlib.sha256(), 0

        def keep(chunk: bytes) -> None:
            digest.update(chunk)
            file.write(chunk)

        try:
            while chunk := await asyncio.wait_for(anext(body, b""), IDLE_TIMEOUT_S):
                policy.check_size(self._settings, size := size + len(chunk))
                await asyncio.to_thread(keep, chunk)
        except TimeoutError:
            raise Refusal("bad_request", f"the upload stood still for {IDLE_TIMEOUT_S} s") from None
        if not size:
            raise Refusal("bad_request", "the file is empty")
        return digest.hexdigest(), size

    async def _store(self, submission: Submission, file: IO[bytes]) -> None:
        """A part at a time, so that moves are stored in between."""

        def queue(connection: sa.Connection) -> None:
            row = submissions.get(connection, submission.bot, submission.number)
            if row is None or row["submitted_at"] != submission.submitted_at:
                raise Refusal("unavailable", "storing it took too long; upload it again")
            submissions.amend(connection, submission.bot, submission.number, status="queued")

        file.seek(0)
        try:
            for number in count():
                if not (part := await asyncio.to_thread(file.read, files.PART_BYTES)):
                    break
                await self._database.write(files.add_part, submission.hash, number, part)
            await self._database.write(queue)
        except Exception:
            with suppress(Refusal):
                await self._database.write(_discard, submission)
            raise


def discard_unfinished(connection: sa.Connection, before: datetime) -> None:
    for row in submissions.with_status(connection, "storing"):
        if row["submitted_at"] < before:
            _discard(connection, Submission.model_validate(row))


def _discard(connection: sa.Connection, submission: Submission) -> None:
    row = submissions.get(connection, submission.bot, submission.number)
    if row and (row["status"], row["submitted_at"]) == ("storing", submission.submitted_at):
        submissions.remove(connection, submission.bot, submission.number)
    files.remove_if_unused(connection, submission.hash)


def _checked(upload: Upload) -> Upload:
    name = PurePosixPath(upload.filename.strip().replace("\\", "/")).name
    stem = name[:-3] if name.lower().endswith(".py") else archive_stem(name)
    if not stem:
        raise Refusal(
            "bad_request",
            f"{name!r} is no .py, .zip or .tar.gz file. For several files or another language, "
            "hand in an archive of the bot's folder",
        )
    if not name.isprintable() or len(name.encode()) > _MAX_FILENAME_BYTES:
        raise Refusal("bad_request", "give the file a plainer or shorter name")
    if upload.class_name and not upload.class_name.isidentifier():
        raise Refusal("bad_request", f"{upload.class_name!r} is not the name of a class")
    return upload.model_copy(update={"filename": name, "note": upload.note.strip()})
