import asyncio
import re
from functools import partial
from typing import Annotated

from fastapi import Depends, Path, Query, Request, Response
from starlette.types import Scope

from fogline_client.wire import API_PREFIX
from fogline_server.api.downloads import FILE_BODY, FILE_RESPONSE, download
from fogline_server.api.requests import new_raw_router, new_router
from fogline_server.api.services import Anyone, Authenticated, Organizer, Site
from fogline_server.contests.tournament import hand_ins
from fogline_server.errors import Refusal
from fogline_server.matches.bus import RUNNER_CHANGES
from fogline_server.store.submissions import files
from fogline_server.submissions import logs, policy, versions
from fogline_server.submissions.logs import MatchLogs, PlayedMatches
from fogline_server.submissions.model import (
    MAX_NUMBER,
    SubmissionDetails,
    SubmissionPage,
    Upload,
    UploadedBot,
    UploadedBotChange,
)
from fogline_server.submissions.policy import PolicyChange, Uploads

router = new_router("submissions")
upload_router = new_raw_router("submissions")

_UPLOAD_PATH = re.compile(rf"{API_PREFIX}/bots/[^/]+/submissions")


class BotsSubmissions(SubmissionPage):
    tournaments: list[hand_ins.Entry]


def is_upload(scope: Scope) -> bool:
    return scope.get("method") == "POST" and bool(_UPLOAD_PATH.fullmatch(scope["path"]))


async def _own_bot(name: str, site: Site, caller: Authenticated) -> str:
    bot = await site.identities.player(name)
    if bot.is_person:
        raise Refusal("not_found", f"{bot.name} is a person; submissions belong to a bot")
    if not caller.may_act_for(bot):
        raise Refusal("forbidden", "only the bot, its authors and the organizer may do this")
    return bot.name


OwnBot = Annotated[str, Depends(_own_bot)]
Number = Annotated[int, Path(ge=0, le=MAX_NUMBER)]
OptionalNumber = Annotated[int | None, Query(ge=0, le=MAX_NUMBER)]
PageSize = Annotated[int, Query(ge=1, le=200)]


@router.get("/uploads")
async def describe_uploads(site: Site, caller: Anyone) -> Uploads:
    return await site.database.read(policy.describe, site.settings, caller)


@router.patch("/uploads")
async def change_upload_policy(change: PolicyChange, site: Site, caller: Organizer) -> Uploads:
    await site.database.write(policy.change, change)
    site.bus.publish(RUNNER_CHANGES, None)
    return await describe_uploads(site, caller)


@upload_router.post("/bots/{name}/submissions", status_code=201, openapi_extra=FILE_BODY)
async def submit(
    bot: OwnBot, upload: Annotated[Upload, Query()], request: Request, site: Site, caller: Anyone
) -> SubmissionDetails:
    site.games.check(upload.game)
    policy.check_size(site.settings, int(request.headers.get("content-length", 0)))
    check_deadline = partial(hand_ins.check_in_time, bot=bot, upload=upload)
    number = await site.receiver.receive(bot, caller, upload, request.stream(), check_deadline)
    return await site.database.read(versions.details, bot, number)


@router.get("/bots/{name}/submissions")
async def list_submissions(
    bot: OwnBot, site: Site, caller: Anyone, before: OptionalNumber = None, limit: PageSize = 50
) -> BotsSubmissions:
    page = await site.database.read(versions.page, site.settings, bot, caller, before, limit)
    entries = await site.database.read(hand_ins.entries, bot)
    return BotsSubmissions(**vars(page), tournaments=entries)


@router.get("/bots/{name}/submissions/{number}")
async def get_submission(bot: OwnBot, number: Number, site: Site) -> SubmissionDetails:
    return await site.database.read(versions.details, bot, number)


@router.get(
    "/bots/{name}/submissions/{number}/file", response_class=Response, responses=FILE_RESPONSE
)
async def download_submission(bot: OwnBot, number: Number, site: Site) -> Response:
    submission = await site.database.read(versions.with_file, bot, number)
    return download(files.contents(site.database, submission.hash), submission.filename)


@router.delete("/bots/{name}/submissions/{number}/file", status_code=204)
async def delete_submissions_file(bot: OwnBot, number: Number, site: Site, caller: Anyone) -> None:
    await site.database.write(versions.delete_file, bot, number, caller)


@router.patch("/bots/{name}/games/{game}")
async def configure_uploaded_bot(
    bot: OwnBot, game: str, change: UploadedBotChange, site: Site
) -> UploadedBot:
    site.games.check(game)
    changes = await asyncio.to_thread(versions.checked_change, game, change)
    changed = await site.database.write(versions.configure, bot, game, changes)
    site.bus.publish(RUNNER_CHANGES, None)
    return changed


@router.get("/bots/{name}/matches")
async def list_matches_of_submissions(
    bot: OwnBot,
    site: Site,
    submission: OptionalNumber = None,
    failed: bool = False,
    before: OptionalNumber = None,
    limit: PageSize = 50,
) -> PlayedMatches:
    return await site.database.read(logs.played, bot, submission, failed, before, limit)


@router.get("/games/{game}/uploaded-bots")
async def list_uploaded_opponents(game: str, site: Site, caller: Anyone) -> list[str]:
    return await site.database.read(versions.playable, game, caller)


@router.get("/matches/{match_id}/logs")
async def get_logs(match_id: str, site: Site, caller: Authenticated) -> MatchLogs:
    match = await site.archive.summary(match_id)
    return await site.database.read(logs.match_logs, match.id, match.result is not None, caller)
