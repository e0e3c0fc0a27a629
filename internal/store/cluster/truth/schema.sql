-- Every id is VARBINARY: collations would fold case or ignore trailing spaces.

-- Its one row is the write lock.
CREATE TABLE IF NOT EXISTS laurel_lock (
  id             TINYINT NOT NULL PRIMARY KEY,
  schema_version INT NOT NULL
) ENGINE = InnoDB;

-- Recent commits: a change for each table, and a summary under the largest owner.
CREATE TABLE IF NOT EXISTS laurel_log (
  owner BIGINT UNSIGNED NOT NULL,
  seq   BIGINT UNSIGNED NOT NULL,
  part  INT UNSIGNED NOT NULL,
  made  BIGINT NOT NULL,
  data  MEDIUMBLOB NOT NULL,
  PRIMARY KEY (owner, seq, part)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- The tables that have rows.
CREATE TABLE IF NOT EXISTS laurel_tables (
  board        BIGINT UNSIGNED NOT NULL,
  period_id    VARBINARY(512) NOT NULL,
  partition_id VARBINARY(512) NOT NULL,
  id           BIGINT UNSIGNED NOT NULL,
  data         BLOB NOT NULL,
  PRIMARY KEY (board, period_id, partition_id),
  KEY by_id (id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- Table id, member, whole row.
CREATE TABLE IF NOT EXISTS laurel_rows (
  owner BIGINT UNSIGNED NOT NULL,
  k     VARBINARY(256) NOT NULL,
  v     MEDIUMBLOB NOT NULL,
  PRIMARY KEY (owner, k)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- Ladder id, sort key, the rest of the row or the number of rows with the score.
CREATE TABLE IF NOT EXISTS laurel_rungs (
  owner BIGINT UNSIGNED NOT NULL,
  k     VARBINARY(391) NOT NULL,
  v     MEDIUMBLOB NOT NULL,
  PRIMARY KEY (owner, k)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- How many rungs lie from low up to the next range of the level.
CREATE TABLE IF NOT EXISTS laurel_ranges (
  owner  BIGINT UNSIGNED NOT NULL,
  level  TINYINT NOT NULL,
  low    VARBINARY(391) NOT NULL,
  n      BIGINT NOT NULL,
  layout BIGINT UNSIGNED NOT NULL,
  PRIMARY KEY (owner, level, low)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- The keyed state.
CREATE TABLE IF NOT EXISTS laurel_state (
  k VARBINARY(1024) NOT NULL PRIMARY KEY,
  v MEDIUMBLOB NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- What is dead and still to be deleted.
CREATE TABLE IF NOT EXISTS laurel_garbage (
  id    BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  kind  TINYINT NOT NULL,
  owner BIGINT UNSIGNED NOT NULL,
  low   VARBINARY(1025) NOT NULL,
  high  VARBINARY(1025) NOT NULL,
  KEY by_owner (kind, owner)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC
