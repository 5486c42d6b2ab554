CREATE TABLE battles (
    id INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    channel TEXT NOT NULL,
    newest INTEGER NOT NULL,  -- 1 for the channel's newest battle
    revision INTEGER NOT NULL,
    touched REAL NOT NULL,
    due REAL
);
CREATE UNIQUE INDEX battles_newest ON battles (server, channel) WHERE newest;
CREATE INDEX battles_server ON battles (server);
CREATE INDEX battles_channel ON battles (channel);
CREATE INDEX battles_touched ON battles (touched);
CREATE INDEX battles_due ON battles (due) WHERE due IS NOT NULL;

CREATE TABLE revisions (
    battle INTEGER NOT NULL REFERENCES battles ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    public INTEGER NOT NULL,  -- 1 where the entry has text for the channel
    entry BLOB NOT NULL,
    session BLOB NOT NULL,
    UNIQUE (battle, revision)
);

-- Everyone whom a battle has ever named, by each name, so that they can be forgotten.
CREATE TABLE members (
    user TEXT NOT NULL,
    battle INTEGER NOT NULL REFERENCES battles ON DELETE CASCADE,
    name TEXT NOT NULL,
    PRIMARY KEY (user, battle, name)
) WITHOUT ROWID;
CREATE INDEX members_battle ON members (battle);

CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    message TEXT NOT NULL UNIQUE,
    server TEXT NOT NULL,
    channel TEXT NOT NULL,
    user TEXT NOT NULL,
    time REAL NOT NULL,
    sent INTEGER NOT NULL,
    reply BLOB  -- NULL once it is forgotten
);
CREATE INDEX replies_unsent ON replies (id) WHERE NOT sent;
CREATE INDEX replies_time ON replies (time);
CREATE INDEX replies_server ON replies (server);
CREATE INDEX replies_channel ON replies (channel);
CREATE INDEX replies_user ON replies (user);

CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    shelf TEXT NOT NULL,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (owner, shelf, name)
);

-- Maps, rulesets and pictures, by kind and hash. Each lasts as long as something uses it.
CREATE TABLE parts (
    key TEXT NOT NULL PRIMARY KEY,
    data BLOB NOT NULL
);

CREATE TABLE uses (
    part TEXT NOT NULL,
    battle INTEGER REFERENCES battles ON DELETE CASCADE,
    item INTEGER REFERENCES items ON DELETE CASCADE,
    reply INTEGER REFERENCES replies ON DELETE CASCADE
);
CREATE INDEX uses_part ON uses (part);
CREATE UNIQUE INDEX uses_battle ON uses (battle, part) WHERE battle IS NOT NULL;
CREATE UNIQUE INDEX uses_item ON uses (item, part) WHERE item IS NOT NULL;
CREATE UNIQUE INDEX uses_reply ON uses (reply, part) WHERE reply IS NOT NULL;

CREATE TRIGGER collect_part AFTER DELETE ON uses
WHEN NOT EXISTS (SELECT 1 FROM uses WHERE part = OLD.part)
BEGIN
    DELETE FROM parts WHERE key = OLD.part;
END;

CREATE TABLE notes (
    key TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
);
