"""All of a tournament's hand-ins as one .zip, which is streamed as it is made."""

import zipfile
from collections.abc import AsyncIterator

from fogline_server.contests.tournament.model import HandIn, Tournament
from fogline_server.contests.tournament.results.export import to_csv
from fogline_server.store.database import Database
from fogline_server.store.submissions import files, submissions
from fogline_server.zipping import Outlet, file_name

INDEX = "hand-ins.csv"
_COLUMNS = (
    "name",
    "submission",
    "file",
    "sha256",
    "submitted_at",
    "frozen",
    "extension",
    "problem",
)


async def hand_in_archive(database: Database, tournament: Tournament) -> AsyncIterator[bytes]:
    """A folder for each entrant, with its file as it was handed in, and a list of them."""
    outlet = Outlet()
    rows: list[tuple[object, ...]] = [_COLUMNS]
    with zipfile.ZipFile(outlet, "w") as archive:
        for entrant in tournament.entrants:
            if entrant.kind != "uploaded":
                continue
            own, path = entrant.hand_in or HandIn(), None
            row = await database.read(submissions.get, entrant.player, own.number or 0)
            if row and row["has_file"]:
                path = f"{file_name(entrant.name)}/{file_name(row['filename'])}"
                member = zipfile.ZipInfo(path, row["submitted_at"].timetuple()[:6])
                member.file_size, member.external_attr = row["size"], 0o644 << 16
                with archive.open(member, "w") as target:
                    async for part in files.contents(database, row["hash"]):
                        target.write(part)
                        yield outlet.take()
            handed_in = (own.number, path, own.hash, own.submitted_at, own.frozen)
            rows.append((entrant.name, *handed_in, entrant.extension, own.problem))
        archive.writestr(INDEX, to_csv(rows))
    yield outlet.take()
