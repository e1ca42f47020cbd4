"""`clara sign-in`: a link for the operator to hand over, with no mailbox needed."""

from typing import Annotated

import typer

from clara.cli.common import CompanyOption, choose_company, err, open_store
from clara.clock import RealClock
from clara.config import Config
from clara.errors import ClaraError
from clara.imports.files import visible
from clara.web.pages import access


def sign_in(
    email: Annotated[str, typer.Argument(help="A team member's email address.")],
    company: CompanyOption = None,
) -> None:
    """Print a single-use link that signs a team member in to the pages."""
    with open_store() as store, store.write() as db:
        members = access.members_at(db, email)
        if company or len(members) > 1:
            company_id = choose_company(db, company).id
            members = [member for member in members if member.company_id == company_id]
        if not members:
            raise ClaraError(f"Nobody on the team has the address {email!r}. See `clara team list`.")
        link = access.new_link(db, members[0], Config().base_url, RealClock().now())
    told = (
        f"For {members[0].name}. It works once, for {access.LINK_MINUTES} minutes, while `clara serve` runs."
    )
    err.print(visible(told), soft_wrap=True)
    typer.echo(link)
