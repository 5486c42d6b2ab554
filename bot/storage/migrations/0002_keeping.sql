-- Its place among its channel's battles, from 1.
ALTER TABLE battles ADD COLUMN number INTEGER NOT NULL DEFAULT 0;
UPDATE battles SET number = (
    SELECT count(*) FROM battles AS other
    WHERE other.channel = battles.channel AND other.server = battles.server
    AND (other.newest, other.touched, other.id) <= (battles.newest, battles.touched, battles.id)
);

-- When its channel was told that it will be deleted.
ALTER TABLE battles ADD COLUMN warned REAL;

-- The last time at which its timer is known to have been running.
ALTER TABLE battles ADD COLUMN heard REAL;

-- Who stored it. NULL is nobody known.
ALTER TABLE items ADD COLUMN keeper TEXT;

-- Commands that wait for their sender's yes.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL,
    server TEXT NOT NULL,
    user TEXT NOT NULL,
    time REAL NOT NULL,
    question BLOB NOT NULL,
    files BLOB NOT NULL,
    UNIQUE (channel, server, user)
);

-- These may have been noted under another application's token.
DELETE FROM notes WHERE key GLOB 'absent.*';
