"""One matter in a small office, with time that passes and a record of who heard what."""

from datetime import datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from clara.matters import deadlines
from clara.matters import effects as do
from clara.matters import events as on
from clara.matters.decide import decide, open_matter
from clara.matters.matter import Answer, Question
from clara.matters.office import Office, Settings, Teammate
from clara.matters.office_hours import OfficeHours, Opening

CHICAGO = ZoneInfo("America/Chicago")
HOURS = OfficeHours(
    timezone="America/Chicago",
    week=[Opening(weekday=day, opens=time(9), closes=time(17)) for day in range(5)],
)
ROLES = {
    "dana": "leasing_agent",
    "luis": "leasing_agent",
    "maria": "property_manager",
    "pat": "company_admin",
}


def march(day, hour, minute=0):
    """March 1, 2027 is a Monday."""
    return datetime(2027, 3, day, hour, minute, tzinfo=CHICAGO)


def office(away=(), unreachable=(), removed=(), default="pat", routing=None, **settings):
    team = [
        Teammate(id=name, role=role, present=name not in away, reachable=name not in unreachable)
        for name, role in ROLES.items()
        if name not in removed
    ]
    return Office(
        team=team, default_id=default, hours=HOURS, routing=routing or {}, settings=Settings(**settings)
    )


def question(task="knowledge", **details):
    path = "ask" if task == "knowledge" else "handoff"
    about = {"company_id": "elm", "property_id": "court", "customer_id": "omar", "module": "leasing"}
    return Question(**about, path=path, task=task, asked="Is there parking?", **details)


def heard(effects):
    """Each message in brief: ("dana", "reminder"), ("customer", "honest line")."""
    said = []
    for effect in effects:
        match effect:
            case do.AskTeam():
                said.append((effect.member_id, effect.occasion))
            case do.TellStaff():
                said.append((effect.member_id, effect.notice))
            case do.SendAnswer():
                said.append(("customer", effect.answer.draft_id))
            case do.SendHonestLine():
                said.append(("customer", "honest line"))
            case do.AlertOperator():
                said.append(("operator", "alert"))
    return said


class Story:
    """It opens on Monday at 9. Each step returns who heard what."""

    def __init__(self, task="knowledge", team=None, *, tour=None, opened=None, **details):
        self.office, self.now, self._ids = team or office(), march(1, 9), count()
        linked = {"tour_id": "tour", "appointment": tour} if tour else {}
        event = on.Opened(at=self.now, question=question(task, **details), **linked, **opened or {})
        self.opening = self._keep(open_matter("matter", event, self.office))

    def _keep(self, decision):
        self.matter, self.effects = decision.matter, decision.effects
        return heard(self.effects)

    def happens(self, kind, **fields):
        return self._keep(decide(self.matter, kind(**{"at": self.now, **fields}), self.office))

    def writes(self, author, kind, **fields):
        return self.happens(kind, author_id=author, inbox_id=f"in{next(self._ids)}", **fields)

    def answers(self, author, draft="yes", *, reachable=True, **fields):
        answer = Answer(draft_id=draft, author_id=author, **fields)
        return self.writes(author, on.StaffAnswered, answer=answer, customer_reachable=reachable)

    def handles(self, author, how):
        return self.writes(author, on.StaffHandled, how=how)

    def waits(self, until=None, **span):
        """As the workflow does: tick whenever the matter is due. Each message comes with its time."""
        end, said = until or self.now + timedelta(**span), []
        while (due := deadlines.due(self.matter, self.office)) and due <= end:
            self.now = max(self.now, due)
            said += [(self.now, *message) for message in self.happens(on.Ticked)]
        self.now = end
        return said

    def did(self, kind):
        return [effect for effect in self.effects if isinstance(effect, kind)]

    def drafts(self, kind):
        return [effect.answer.draft_id for effect in self.did(kind)]

    @property
    def stands(self):
        """The state, with the owner while it is open and the ending once it is not."""
        return self.matter.state, self.matter.ending or self.matter.owner_id
