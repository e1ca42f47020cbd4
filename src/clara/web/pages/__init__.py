"""The pages that a signed-in team member reads."""

from fastapi import FastAPI

from clara.desk import Desk
from clara.web.pages import conversations, knowledge, overview, signing_in, team, team_edits
from clara.web.pages.visit import not_found
from clara.web.rendering import mount_static

ROUTERS = [module.router for module in (signing_in, overview, conversations, knowledge, team, team_edits)]


def add_pages(app: FastAPI, desk: Desk) -> None:
    app.state.desk = desk
    mount_static(app)
    for router in ROUTERS:
        app.include_router(router)
    app.add_exception_handler(404, lambda _request, _error: not_found().page())
