"""Alembic's entry point. `Store.migrate` supplies the connection."""

from alembic import context

from clara.store.columns import Row

context.configure(
    connection=context.config.attributes["connection"], target_metadata=Row.metadata, render_as_batch=True
)
with context.begin_transaction():
    context.run_migrations()
