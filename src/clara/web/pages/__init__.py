"""The pages that a signed-in team member reads."""

from fastapi import FastAPI

from clara.desk import Desk
from clara.web.rendering import mount_static


def add_pages(app: FastAPI, desk: Desk) -> None:
    app.state.desk = desk
    mount_static(app)
