-- Runs unchanged on SQLite and PostgreSQL.

-- What deleting the model frees. A model without it is kept for good, as a listed one is once a session has used it.
ALTER TABLE models ADD COLUMN bytes BIGINT;
CREATE INDEX deletable_models ON models (hash, bytes) WHERE bytes IS NOT NULL;

-- Any other model is kept for as long as one of these two tables names it.
CREATE TABLE hosted_models (
  key_hash TEXT NOT NULL,
  hash TEXT NOT NULL REFERENCES models,
  name TEXT NOT NULL,
  title TEXT NOT NULL,
  -- Milliseconds since 1970.
  hosted_at BIGINT NOT NULL,
  PRIMARY KEY (key_hash, hash)
);

CREATE INDEX hosted_models_by_hash ON hosted_models (hash);

-- By a session, or by a question in a room.
CREATE TABLE model_uses (
  hash TEXT NOT NULL REFERENCES models,
  session TEXT REFERENCES sessions ON DELETE CASCADE,
  room TEXT REFERENCES rooms ON DELETE CASCADE
);

CREATE INDEX model_uses_by_hash ON model_uses (hash);
CREATE INDEX model_uses_by_session ON model_uses (session);
CREATE INDEX model_uses_by_room ON model_uses (room);
