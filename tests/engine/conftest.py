from tests.engine.office import model, office, open_office  # noqa: F401
from tests.standins.postgres import database_url, postgres  # noqa: F401
